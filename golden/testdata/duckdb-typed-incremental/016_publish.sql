-- ==== publish ====

BEGIN TRANSACTION;

DROP TABLE IF EXISTS cdp_unification_web.idunify_state;

ALTER TABLE cdp_unification_web.idunify_tmp_script_state RENAME TO idunify_state;

-- The touched groups' rows go.
DELETE FROM cdp_unification_web.person_id_graph AS published
USING idunify_scratch.person_id_previous_lookup AS stale
WHERE stale.id = published.follower_id AND stale.id_key_type = published.follower_ns;

-- Their new rows come in.
INSERT INTO cdp_unification_web.person_id_graph
SELECT * FROM idunify_scratch.person_id_graph;

-- The touched groups' rows go.
DELETE FROM cdp_unification_web.person_id_lookup AS published
USING idunify_scratch.person_id_touched_ids AS stale
WHERE stale.group_id = published.canonical_id;

-- Their new rows come in.
INSERT INTO cdp_unification_web.person_id_lookup
SELECT * FROM idunify_scratch.person_id_lookup;

-- The days that were read again go.
DELETE FROM cdp_unification_web.enriched_logins AS source
WHERE coalesce((source."time" - IF(source."time" < 0, 86399, 0)) // 86400, -999999999999999)
  IN (SELECT utc_day FROM idunify_scratch.reread_days WHERE table_id = 1);

-- The rows whose id may have changed go.
WITH
moved_person_id AS (
  SELECT previous_id AS group_id FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes
)
DELETE FROM cdp_unification_web.enriched_logins AS source
WHERE source.person_id IN (SELECT group_id FROM moved_person_id);

INSERT INTO cdp_unification_web.person_id_changes (
  previous_id, new_id, kind, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_changes;

INSERT INTO cdp_unification_web.person_id_result_key_stats (
  from_table, total_distinct, distinct_with_email, distinct_with_device, histogram_email,
  histogram_device, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats;

INSERT INTO cdp_unification_web.enriched_logins
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_enriched_logins;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_enriched_logins;

DROP TABLE IF EXISTS cdp_unification_web.people;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_people RENAME TO people;

COMMIT;

DROP TABLE IF EXISTS idunify_scratch.previous_marks;

DROP TABLE IF EXISTS idunify_scratch.days;

DROP TABLE IF EXISTS idunify_scratch.person_id_touched_ids;

DROP TABLE IF EXISTS idunify_scratch.person_id_previous_lookup;

DROP TABLE IF EXISTS idunify_scratch.person_id_graph;

DROP TABLE IF EXISTS idunify_scratch.person_id_groups;

DROP TABLE IF EXISTS idunify_scratch.person_id_lookup;

DROP TABLE IF EXISTS idunify_scratch.person_id_histogram;

DROP TABLE IF EXISTS idunify_scratch.guard_sizes_1;

DROP TABLE IF EXISTS idunify_scratch.guard_losses_1;

DROP TABLE IF EXISTS idunify_scratch.guard_losses_2;

DROP TABLE IF EXISTS idunify_scratch.reread_days;

DROP TABLE IF EXISTS idunify_scratch.parameters;
