-- ==== person_id.previous_groups ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_previous_groups;

-- The touched groups as they were.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_previous_groups AS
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
    bitwise_or_agg(reduce(
      transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)),
      BIGINT '0', (total, part) -> total + part, total -> total
    )) AS seen_in_tables,
    count(CASE WHEN follower_ns = 1 THEN 1 END) AS email_count,
    count(CASE WHEN follower_ns = 2 THEN 1 END) AS device_count
  FROM cdp_unification_web.idunify_tmp_script_person_id_touched
  GROUP BY leader_id, leader_ns
)
SELECT
  to_base64url(to_big_endian_64(bitwise_xor(
    from_big_endian_64(substr(sha256(to_utf8(leader_id)), 1, 8)),
    from_big_endian_64(from_hex(substr(mask, 1, 16)))
  )) || from_hex(substr(mask, 17))) AS group_id,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  seen_in_tables, email_count, device_count
FROM totals;
