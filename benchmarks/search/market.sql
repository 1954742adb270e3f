-- Fills the market from the temporary tables club_name and person_name.
SELECT setseed(0.5);

-- The higher the skew, the more often one of the first is picked.
CREATE FUNCTION pg_temp.pick(options anyarray, skew float8 DEFAULT 1) RETURNS anyelement
LANGUAGE sql AS $$ SELECT options[1 + floor(cardinality(options) * random() ^ skew)::int] $$;

CREATE FUNCTION pg_temp.id_of(kind text, number bigint) RETURNS uuid
LANGUAGE sql IMMUTABLE AS $$ SELECT md5(kind || number)::uuid $$;

-- Round sums from 10,000 to 100 million, most of them small.
CREATE FUNCTION pg_temp.price() RETURNS numeric
LANGUAGE sql AS $$ SELECT (10000 * round(10000 ^ (random() * random() ^ 0.3)))::numeric(20, 2) $$;

CREATE FUNCTION pg_temp.currency() RETURNS text
LANGUAGE sql AS $$ SELECT pg_temp.pick('{EUR,EUR,EUR,GBP,USD,SAR}'::text[], 3) $$;

-- A member keeps the usual audience seven times in ten.
CREATE FUNCTION pg_temp.audience(is_member bool, usual text) RETURNS text LANGUAGE sql AS $$
    SELECT CASE WHEN is_member AND random() < 0.3
        THEN pg_temp.pick('{PUBLIC,CLUBS,COUNTERPARTY,NOBODY}'::text[]) ELSE usual END $$;

INSERT INTO exchange_rate (pair, dated, base, quote, rate, source)
SELECT 'EUR' || quote, current_date - 1, 'EUR', quote, rate, 'benchmark'
FROM (VALUES ('GBP', 0.85), ('USD', 1.1), ('SAR', 4.1)) AS rates (quote, rate);

INSERT INTO competition (id, name, country)
SELECT pg_temp.id_of('competition', n / 20), 'League ' || n / 20, country
FROM club_name WHERE n % 20 = 0;

INSERT INTO club (id, name, sort_name, search_keys, country, time_zone, competition_id, is_member,
    profile_audience, listing_audience, contract_audience, valuation_audience, salary_audience)
SELECT pg_temp.id_of('club', n), name, sort_name, array_to_tsvector(search_keys), country,
    time_zone, pg_temp.id_of('competition', n / 20), n % 3 = 0,
    pg_temp.audience(n % 3 = 0 AND n > 0, 'PUBLIC'), pg_temp.audience(n % 3 = 0, 'CLUBS'),
    pg_temp.audience(n % 3 = 0, 'CLUBS'), pg_temp.audience(n % 3 = 0, 'CLUBS'),
    pg_temp.audience(n % 3 = 0, 'NOBODY')
FROM club_name;

-- Four in five have a club. The others are unattached or unconfirmed.
CREATE TEMP TABLE standing AS
SELECT n, pg_temp.id_of('person', n) AS id, club, pg_temp.id_of('club', club) AS club_id,
    club % 3 = 0 AS at_member, random() AS luck,
    make_date(extract(year FROM now())::int + pg_temp.pick('{1,2,0,3,4}'::int[], 1.3), 6, 30)
        - CASE WHEN random() < 0.2 THEN (random() * 180)::int ELSE 0 END AS ends_on
FROM (
    SELECT n, CASE WHEN random() < 0.8
        THEN floor(random() * (SELECT count(*) FROM club_name))::int END AS club
    FROM person_name
) AS people;
UPDATE standing SET ends_on = ends_on + 365 WHERE ends_on <= current_date + 1;
ANALYZE standing, person_name;

INSERT INTO professional (id, name, sort_name, search_keys, arabic_name, arabic_keys, profile_type,
    born_on, position, nationalities, foot, height_cm, value_amount, value_currency, vouched,
    created_at)
SELECT id, name, sort_name, array_to_tsvector(search_keys), arabic_name,
    array_to_tsvector(arabic_keys),
    CASE WHEN n % 20 > 0 THEN 'PLAYER' ELSE pg_temp.pick('{COACH,STAFF}'::text[]) END,
    CASE WHEN random() > 0.002 THEN current_date - (365 * (16 + 26 * random() ^ 1.4))::int END,
    CASE WHEN n % 20 > 0 THEN pg_temp.pick((SELECT array_agg(code) FROM playing_position), 1.3) END,
    nationalities,
    CASE WHEN random() > 0.1 THEN pg_temp.pick('{RIGHT,RIGHT,LEFT,BOTH}'::text[], 2) END,
    CASE WHEN random() > 0.08 THEN 160 + 15 * (random() + random() + random()) END,
    CASE WHEN n % 6 > 0 THEN pg_temp.price() END, CASE WHEN n % 6 > 0 THEN pg_temp.currency() END,
    coalesce(at_member, luck < 0.25), now() - interval '3 years' + n * interval '1 minute'
FROM person_name JOIN standing USING (n) ORDER BY n;

INSERT INTO tenure (id, professional_id, club_id, is_loan, season, ends_on, from_at, until_at,
    salary_amount, salary_currency)
SELECT pg_temp.id_of('contract', n), id, club_id, false, '2026/27', ends_on,
    now() - interval '1 year', ends_on + 1,
    CASE WHEN at_member THEN pg_temp.price() END, CASE WHEN at_member THEN pg_temp.currency() END
FROM standing WHERE club IS NOT NULL
UNION ALL
SELECT pg_temp.id_of('loan', n), id, pg_temp.id_of('club', club / 2), true, '2026/27', ends_on,
    now() - interval '1 month', ends_on + 1, NULL, NULL
FROM standing WHERE club > 0 AND luck > 0.97;

INSERT INTO listing (id, professional_id, club_id, season, asking_amount, asking_currency, policy,
    published_at)
SELECT pg_temp.id_of('listing', n), id, club_id, '2026/27',
    CASE WHEN at_member AND n % 5 > 0 THEN pg_temp.price() END,
    CASE WHEN at_member AND n % 5 > 0 THEN pg_temp.currency() END,
    CASE WHEN at_member AND n % 7 = 1 THEN '{"deal_type": "LOAN"}' ELSE '{}' END::jsonb,
    now() - random() * interval '180 days'
FROM standing WHERE CASE WHEN club IS NULL THEN luck < 0.05 ELSE at_member AND luck < 0.15 END;

-- One fee in ten is above nothing, half are nothing, and the rest were not published.
INSERT INTO past_transfer (id, professional_id, moved_on, season, from_club_id, to_club_id,
    fee_amount, value_amount, currency, source_id)
SELECT pg_temp.id_of('transfer', n), id, current_date - (random() * 2000)::int, '2026/27',
    pg_temp.id_of('club', floor(random() * (SELECT count(*) FROM club_name))::int), club_id,
    CASE WHEN random() < 0.1 THEN pg_temp.price() WHEN random() < 0.55 THEN 0 END,
    pg_temp.price(), 'EUR', n
FROM standing WHERE club IS NOT NULL;

-- An open deal for every other listed person. The first club is the buyer in one of a hundred.
INSERT INTO deal (id, professional_id, owning_club_id, acquiring_club_id, opened_by, route, season,
    stage, reached, active_at, owner_consent, person_consent, cancellation_by, referred_legs,
    owner_gate, counterparty_until)
SELECT pg_temp.id_of('deal', n), id, club_id,
    pg_temp.id_of('club', CASE WHEN random() < 0.01 THEN 0 ELSE club - 3 END), 'ACQUIRING_CLUB',
    pg_temp.pick('{MARKET,DIRECT}'::text[], 3), '2026/27', 'OPEN', '{ACQUIRING_CLUB,OWNING_CLUB}',
    now() - random() * interval '180 days', 'PENDING', 'PENDING', '{}', '{}', 'PENDING',
    '9000-01-01'
FROM standing WHERE at_member AND club > 0 AND luck < 0.075;

INSERT INTO deal_party (deal_id, party_id, side, club_sight, personal_sight, box, updated_at,
    professional_id, on_market, seller_id)
SELECT id, party_id, side, sight, sight, 'WAITING', active_at, professional_id, route = 'MARKET',
    owning_club_id
FROM deal, LATERAL (VALUES
    (owning_club_id, 'OWNING_CLUB', 'FULL'), (acquiring_club_id, 'ACQUIRING_CLUB', 'FULL'),
    (current_setting('benchmark.admins')::uuid, NULL, 'STATE')
) AS parties (party_id, side, sight);

INSERT INTO agent (id, name, sort_name, search_keys)
SELECT pg_temp.id_of('agent', n), name, sort_name, array_to_tsvector(search_keys)
FROM person_name WHERE n * 250 < (SELECT count(*) FROM standing);

INSERT INTO mandate (id, professional_id, agent_id, ends_on, confirmed_at, until_at)
SELECT pg_temp.id_of('mandate', n), id,
    pg_temp.id_of('agent', n / 10 % (SELECT count(*) FROM agent)),
    current_date + 700, now(), current_date + 701
FROM standing WHERE n % 10 = 1;

-- One open need to a hundred people. Each asks for a position, and most for an age and more.
INSERT INTO need (id, club_id, name, search_keys, criteria, alerts, anonymous, season, created_at,
    published_at, deadline)
SELECT pg_temp.id_of('need', n), pg_temp.id_of('club', n * 3 % (SELECT count(*) FROM club_name) / 3 * 3),
    name, array_to_tsvector(search_keys),
    jsonb_strip_nulls(jsonb_build_object(
        'positions', ARRAY[pg_temp.pick((SELECT array_agg(code) FROM playing_position))],
        'max_age', CASE WHEN random() < 0.8 THEN (21 + random() * 12)::int END,
        'min_height_cm', CASE WHEN random() < 0.4 THEN (175 + random() * 15)::int END,
        'foot', CASE WHEN random() < 0.3 THEN 'LEFT' END,
        'max_value', CASE WHEN random() < 0.5
            THEN jsonb_build_object('amount', pg_temp.price()::text, 'currency', 'EUR') END,
        'preferred', ARRAY(SELECT word FROM unnest('{AGE,HEIGHT,FOOT,VALUE}'::text[]) AS word
            WHERE random() < 0.6 + 0 * n))),
    true, n % 4 = 0, '2026/27', now(), now() - random() * interval '60 days',
    now() + interval '300 days'
FROM person_name WHERE n * 100 < (SELECT count(*) FROM standing);
