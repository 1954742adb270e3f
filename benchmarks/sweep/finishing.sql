-- For each need, five alerts to its club of a listing, and five to agents and clubs of the need.
CREATE TEMP TABLE listed AS
SELECT row_number() OVER (ORDER BY listing.id) AS n, listing.id, professional_id, club_id, agent_id
FROM listing JOIN mandate USING (professional_id) WHERE club_id IS NOT NULL AND withdrawn_at IS NULL;
CREATE TEMP TABLE paired AS
SELECT need.id AS need_id, need.club_id AS seeker_id,
    1 + floor(random() * (SELECT count(*) FROM listed)) AS n
FROM need, generate_series(1, 5) WHERE published_at IS NOT NULL AND NOT anonymous;

INSERT INTO event (party_id, stream, number, type, at, professional_id, listing_id, need_id)
SELECT party_id, 'MARKET', coalesce(head, 0) + row_number() OVER (PARTITION BY party_id), type, at,
    professional_id, listing_id, need_id
FROM today, paired JOIN listed USING (n), LATERAL (VALUES
    (seeker_id, 'LISTING_MATCHED', listed.id),
    (club_id, 'NEED_MATCHED', NULL),
    (agent_id, 'NEED_MATCHED', NULL)
) AS told (party_id, type, listing_id)
LEFT JOIN (SELECT party_id, head FROM event_counter WHERE stream = 'MARKET') AS counter USING (party_id);

-- The permission tests' clubs, and one other in fifty, have a webhook that has been sent everything.
INSERT INTO webhook (id, party_id, seat_id, url, types, language, created_at, secret, deals_read, market_read)
SELECT pg_temp.id_of('webhook', row_number() OVER ()), seat.party_id, seat.id, url, types,
    model.language, model.created_at, secret,
    (SELECT coalesce(max(number), 0) FROM event WHERE party_id = seat.party_id AND stream = 'DEALS'),
    (SELECT coalesce(max(number), 0) FROM event WHERE party_id = seat.party_id AND stream = 'MARKET')
FROM webhook AS model, seat LEFT JOIN member ON member.id = seat.party_id
WHERE role = 'OWNER' AND seat.party_id <> model.party_id AND coalesce(n, 0) % 50 = 0;
ANALYZE webhook;
INSERT INTO delivery (id, webhook_id, stream, number, event_at, state, attempts, attempted_at, status, expires_at,
    type, professional_id, deal_id, offer_id, leg, by_side, listing_id, need_id, application_id, entry_id)
SELECT gen_random_uuid(), webhook.id, stream, number, at, 'DELIVERED', 1, at, 200, at + interval '30 days',
    type, professional_id, deal_id, offer_id, leg, by_side, listing_id, need_id, application_id, entry_id
FROM webhook JOIN event USING (party_id) WHERE webhook.id NOT IN (SELECT webhook_id FROM delivery);

INSERT INTO digest (seat_id, every, due_at)
SELECT id, 'HOURS_24', at + interval '1 hour' + random() * interval '23 hours'
FROM seat, today WHERE role IN ('OWNER', 'AGENT');

DELETE FROM announcement;
DELETE FROM outbox;

-- History grows with the market, but no squad does: of a busy party's people with nothing under way,
-- all but 150 of a club's, and 50 of an agent's, have left. The permission tests' people, who
-- have no foot on file, stay.
CREATE TEMP VIEW settled AS
SELECT id AS professional_id FROM professional
WHERE foot IS NOT NULL AND NOT EXISTS (
    SELECT FROM deal WHERE professional_id = professional.id AND stage IN ('DRAFT', 'OPEN', 'AGREED')
) AND id NOT IN (SELECT professional_id FROM application UNION SELECT professional_id FROM contract_request);
WITH busy AS (SELECT club_id FROM tenure GROUP BY club_id HAVING count(*) > 150),
held AS (
    SELECT id, row_number() OVER (PARTITION BY club_id ORDER BY id) AS n
    FROM today, tenure JOIN busy USING (club_id) JOIN settled USING (professional_id)
    WHERE from_at < at AND until_at > at
)
UPDATE tenure SET until_at = at, ends_on = day FROM held, today WHERE held.id = tenure.id AND n > 150;
WITH busy AS (SELECT agent_id FROM mandate GROUP BY agent_id HAVING count(*) > 50),
clients AS (
    SELECT id, row_number() OVER (PARTITION BY agent_id ORDER BY confirmed_at, id) AS n
    FROM mandate JOIN busy USING (agent_id) JOIN settled USING (professional_id)
)
UPDATE mandate SET until_at = at FROM clients, today WHERE clients.id = mandate.id AND n > 50;
