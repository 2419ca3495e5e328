CREATE SCHEMA {{.Schema}};

-- Each key value of a row follows the row's best one.
CREATE TABLE {{.Schema}}.graph_0 {{.Buckets}} AS
WITH
source_rows (table_id, time, best_id, best_ns, other_id, other_ns) AS (
  SELECT 1, time, client_id, 3, global_id, 4 FROM {{.Sources.pageviews}}
  UNION ALL
  SELECT 2, time, email, 2, client_id, 3 FROM {{.Sources.logins}}
  UNION ALL
  SELECT 3, time, member_id, 1, email, 2 FROM {{.Sources.crm}}
),
links AS (
  SELECT IF(side = 1, best_id, other_id) AS follower_id, IF(side = 1, best_ns, other_ns) AS follower_ns,
    CAST(best_ns AS VARCHAR) || best_id AS leader, table_id, time
  FROM source_rows
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
),
followers AS (
  SELECT follower_id, follower_ns, array_agg(DISTINCT leader) AS leaders,
    min(time) AS first_seen_at, max(time) AS last_seen_at, array_agg(DISTINCT table_id) AS table_ids
  FROM links
  WHERE follower_id IS NOT NULL
  GROUP BY follower_id, follower_ns
)
SELECT follower_id, follower_ns, substr(leader, 2) AS leader_id, CAST(substr(leader, 1, 1) AS INTEGER) AS leader_ns, first_seen_at, last_seen_at, table_ids
FROM followers
CROSS JOIN UNNEST(leaders) AS listed (leader);

CREATE TABLE {{.Schema}}.source_key_stats AS
WITH
seen AS (
  SELECT * FROM {{.Schema}}.graph_0 CROSS JOIN UNNEST(table_ids) AS listed (table_id)
)
SELECT table_id, follower_ns AS key_type, count(DISTINCT follower_id) AS amount FROM seen GROUP BY table_id, follower_ns
UNION ALL
SELECT table_id, 0, count(DISTINCT leader_id) FROM seen GROUP BY table_id;

SELECT count(*) FROM {{.Schema}}.graph_0
