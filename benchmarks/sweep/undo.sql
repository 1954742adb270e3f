-- Triggers note every row that changes, so that what has been committed can be taken back.
CREATE SCHEMA IF NOT EXISTS sweep;
CREATE TABLE IF NOT EXISTS sweep.change (
    number bigserial PRIMARY KEY, relation regclass NOT NULL, old text, new text
);

CREATE OR REPLACE FUNCTION sweep.note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO sweep.change (relation, old, new) VALUES (TG_RELID, OLD::text, NEW::text);
    RETURN NULL;
END $$;

-- No trigger fires for a replica: neither these nor the ones that keep the record as it was written.
CREATE OR REPLACE FUNCTION sweep.undo(mark bigint) RETURNS void LANGUAGE plpgsql
SET session_replication_role = replica SET synchronous_commit = off AS $$
DECLARE
    change sweep.change;
BEGIN
    FOR change IN SELECT * FROM sweep.change WHERE number > mark ORDER BY number DESC LOOP
        IF change.new IS NOT NULL THEN
            EXECUTE (SELECT deleting FROM sweep.statement WHERE relation = change.relation)
            USING change.new;
        END IF;
        IF change.old IS NOT NULL THEN
            EXECUTE (SELECT inserting FROM sweep.statement WHERE relation = change.relation)
            USING change.old;
        END IF;
    END LOOP;
    DELETE FROM sweep.change WHERE number > mark;
END $$;

DROP TABLE IF EXISTS sweep.statement;
CREATE TABLE sweep.statement AS
SELECT relation,
    format('DELETE FROM %1$s WHERE (%2$s) = (SELECT %2$s FROM unnest(ARRAY[$1::%1$s]))',
        relation, key) AS deleting,
    format('INSERT INTO %1$s (%2$s) OVERRIDING SYSTEM VALUE SELECT %2$s FROM unnest(ARRAY[$1::%1$s])',
        relation, stored) AS inserting
FROM (
    SELECT conrelid::regclass AS relation,
        string_agg(quote_ident(attname), ', ') FILTER (WHERE attnum = ANY(conkey)) AS key,
        string_agg(quote_ident(attname), ', ') FILTER (WHERE attgenerated = '') AS stored
    FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum > 0 AND NOT attisdropped
    WHERE contype = 'p' AND connamespace = 'public'::regnamespace
    GROUP BY conrelid
) AS tables;

DO $$
DECLARE
    relation regclass;
BEGIN
    FOR relation IN SELECT statement.relation FROM sweep.statement LOOP
        EXECUTE format('CREATE TRIGGER noting AFTER INSERT OR UPDATE OR DELETE ON %s '
            'FOR EACH ROW EXECUTE FUNCTION sweep.note()', relation);
    END LOOP;
END $$;
