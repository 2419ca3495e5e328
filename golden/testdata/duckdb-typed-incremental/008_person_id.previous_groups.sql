-- ==== person_id.previous_groups ====

DROP TABLE IF EXISTS idunify_scratch.person_id_previous_groups;

-- The touched groups as they were.
CREATE TABLE idunify_scratch.person_id_previous_groups AS
WITH
totals AS (
  SELECT
    leader_id,
    leader_ns,
    CASE leader_ns
      WHEN 1 THEN 'e23905ff2cd9ae784d'
      WHEN 2 THEN '5652f1bd4501f49dda'
    END AS mask,
    min(follower_first_seen_at) AS first_seen_at,
    max(follower_last_seen_at) AS last_seen_at,
    bit_or(CAST(list_sum(list_transform(follower_source_table_ids, lambda n: (1::BIGINT << (n - 1)))) AS BIGINT)) AS seen_in_tables,
    count(CASE WHEN follower_ns = 1 THEN 1 END) AS email_count,
    count(CASE WHEN follower_ns = 2 THEN 1 END) AS device_count
  FROM idunify_scratch.person_id_touched
  GROUP BY leader_id, leader_ns
)
SELECT
  replace(replace(to_base64(unhex(lpad(hex(xor(
    CAST('0x' || left(sha256(leader_id), 16) AS UBIGINT),
    CAST('0x' || left(mask, 16) AS UBIGINT)
  )), 16, '0') || right(mask, 2))), '+', '-'), '/', '_') AS group_id,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  seen_in_tables, email_count, device_count
FROM totals;
