-- Each leader also follows itself, and is then replaced by the smallest leader that shares a follower with it.
CREATE TABLE {{.Schema}}.graph_{{.After}} {{.Buckets}} AS
WITH
leaders AS (
  SELECT DISTINCT leader_id AS id, leader_ns AS ns FROM {{.Schema}}.graph_{{.Before}}
),
links AS (
  SELECT follower_id, follower_ns, CAST(leader_ns AS VARCHAR) || leader_id AS leader, first_seen_at, last_seen_at, table_ids
  FROM {{.Schema}}.graph_{{.Before}}
  UNION ALL
  SELECT follower_id, follower_ns, CAST(follower_ns AS VARCHAR) || follower_id, first_seen_at, last_seen_at, table_ids
  FROM {{.Schema}}.graph_{{.Before}}
  JOIN leaders ON id = follower_id AND ns = follower_ns
),
rivals AS (
  SELECT leader, min(leader) OVER (PARTITION BY follower_id, follower_ns) AS smallest FROM links
),
successors AS (
  SELECT leader, min(smallest) AS successor FROM rivals WHERE smallest < leader GROUP BY leader
)
SELECT follower_id, follower_ns,
  substr(coalesce(successor, links.leader), 2) AS leader_id, CAST(substr(coalesce(successor, links.leader), 1, 1) AS INTEGER) AS leader_ns,
  min(first_seen_at) AS first_seen_at, max(last_seen_at) AS last_seen_at, array_distinct(flatten(array_agg(table_ids))) AS table_ids
FROM links
LEFT JOIN successors ON successors.leader = links.leader
GROUP BY 1, 2, 3, 4;

WITH
new_links AS (
  SELECT follower_id, follower_ns, leader_id, leader_ns FROM {{.Schema}}.graph_{{.After}}
  EXCEPT
  SELECT follower_id, follower_ns, leader_id, leader_ns FROM {{.Schema}}.graph_{{.Before}}
)
SELECT count(*) FROM new_links
