-- What no story makes: agents, leagues, windows, rates, old claims, imported clubs and transfers.
SELECT setseed(0.5);
CREATE TEMP TABLE today AS
SELECT at, at::date AS day FROM CAST(current_setting('sweep.now') AS timestamptz) AS at;
CREATE TEMP TABLE member AS
SELECT row_number() OVER (ORDER BY club.id) AS n, club.* FROM club JOIN seat ON party_id = club.id
WHERE password_hash IS NULL;
CREATE TEMP TABLE someone AS
SELECT row_number() OVER (ORDER BY id) AS n, id, name, sort_name, search_keys FROM professional
WHERE foot IS NOT NULL;
ANALYZE today, member, someone;

CREATE FUNCTION pg_temp.id_of(kind text, number bigint) RETURNS uuid
LANGUAGE sql IMMUTABLE AS $$ SELECT md5(kind || number)::uuid $$;

-- One agent for each club.
INSERT INTO agent (id, name, sort_name, search_keys, licence_number, tags)
SELECT pg_temp.id_of('agent', n), someone.name, someone.sort_name, someone.search_keys, 'L-' || n,
    ARRAY[lower(country)]
FROM member JOIN someone USING (n);
INSERT INTO app_user (id, email, salt)
SELECT pg_temp.id_of('user', n), 'agent' || n || '@example.test', 'salt' FROM member;
INSERT INTO seat (id, user_id, role, party_id, created_at)
SELECT pg_temp.id_of('seat', n), pg_temp.id_of('user', n), 'AGENT', pg_temp.id_of('agent', n), at
FROM member, today;

INSERT INTO competition (id, name)
SELECT DISTINCT pg_temp.id_of('league', n / 20), 'League ' || n / 20 FROM member;
UPDATE club SET competition_id = pg_temp.id_of('league', n / 20) FROM member WHERE member.id = club.id;

-- Agents and admins see no other listings.
UPDATE club SET listing_audience = 'PUBLIC' WHERE id IN (SELECT id FROM member WHERE n % 3 = 0);

-- Spain's is left for `windowCreate` to make.
INSERT INTO registration_window (id, country, season, opens_at, closes_at, time_zone)
SELECT DISTINCT ON (country) id, country, '2026/27', day - 9, day + 23, time_zone
FROM member, today WHERE country <> 'ES';

-- Thirty currencies, for a day for each club.
INSERT INTO exchange_rate (pair, dated, base, quote, rate, source)
SELECT least('EUR' || quote, quote || 'EUR'), day - n::int, 'EUR', quote,
    round(0.5 + random()::numeric, 4), 'benchmark'
FROM member, today, unnest('{AED,ARS,AUD,BRL,CAD,CHF,CLP,CNY,COP,CZK,DKK,EGP,GBP,HUF,ILS,INR,JPY,KRW,
    MAD,MXN,NOK,PLN,QAR,RON,RSD,SAR,SEK,TRY,USD,ZAR}'::text[]) AS quote;

INSERT INTO claim (id, email, role, party_id, state, token_hash, created_at, decided_at)
SELECT pg_temp.id_of('claim', n), id || '@example.test', 'OWNER', id, 'VERIFIED',
    sha256(uuid_send(id)), at - n * interval '1 minute', at
FROM member, today;

-- Two clubs that have not joined for each that has, and two past transfers for each person.
INSERT INTO club (id, name, sort_name, search_keys, country, time_zone)
SELECT pg_temp.id_of('club', someone.n), someone.name, someone.sort_name, someone.search_keys,
    country, time_zone
FROM member JOIN someone ON (someone.n + 1) / 2 = member.n;
INSERT INTO past_transfer (id, professional_id, moved_on, season, from_club_id, to_club_id,
    fee_amount, value_amount, currency, source_id)
SELECT pg_temp.id_of('transfer', 2 * n + move), id, day - (random() * 3000)::int, '2020/21',
    pg_temp.id_of('club', 1 + (n + move) % clubs), pg_temp.id_of('club', 1 + (n + move + 1) % clubs),
    CASE WHEN random() < 0.1 THEN round(random() * 2000) * 25000 END,
    round(1 + random() * 2000) * 25000, 'EUR', 'benchmark ' || 2 * n + move
FROM someone, today, generate_series(0, 1) AS move, (SELECT 2 * count(*) AS clubs FROM member) AS counted;
