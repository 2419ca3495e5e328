-- ==== get_next_high_water_mark ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_days;

-- Each table's rows by UTC day, and its newest mark.
CREATE TABLE cdp_unification_web.idunify_tmp_script_days AS
WITH
contacts_top_row AS (
  SELECT * FROM crm.sales.contacts AS source
  ORDER BY source.region DESC NULLS LAST, source.id DESC NULLS LAST
  LIMIT 1
)
-- contacts: its incremental columns are recorded, but can't tell new rows from old.
SELECT
  2 AS table_id,
  CAST(0 AS BIGINT) AS utc_day,
  CAST(NULL AS BIGINT) AS row_count,
  coalesce(CAST(source.region AS VARCHAR), 'NULL')
    || ', ' || coalesce(CAST(source.id AS VARCHAR), 'NULL') AS newest
FROM contacts_top_row AS source;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_parameters;

-- The run's parameters, which are read once.
CREATE TABLE cdp_unification_web.idunify_tmp_script_parameters AS
SELECT
  CAST(1735689600 AS BIGINT) AS clock;
