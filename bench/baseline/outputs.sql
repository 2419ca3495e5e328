CREATE TABLE {{.Schema}}.lookup {{.Buckets}} AS
WITH
people AS (
  SELECT leader_id AS id, leader_ns AS ns, min(first_seen_at) AS person_first_seen_at, max(last_seen_at) AS person_last_seen_at,
    substr({{if .IsDuckDB}}sha256(leader_id){{else}}to_hex(sha256(to_utf8(leader_id))){{end}}, 1, 12) AS person_id
  FROM {{.Schema}}.graph_{{.After}}
  GROUP BY leader_id, leader_ns
)
SELECT person_id, follower_id, follower_ns, person_first_seen_at, person_last_seen_at, first_seen_at, last_seen_at, table_ids
FROM {{.Schema}}.graph_{{.After}}
JOIN people ON id = leader_id AND ns = leader_ns;

CREATE TABLE {{.Schema}}.result_key_stats AS
WITH
sizes AS (
  SELECT follower_ns, count(*) AS key_values FROM {{.Schema}}.lookup GROUP BY person_id, follower_ns
)
SELECT follower_ns, key_values, count(*) AS people FROM sizes GROUP BY follower_ns, key_values;

CREATE TABLE {{.Schema}}.enriched_pageviews AS
SELECT source.*, person_id FROM {{.Sources.pageviews}} AS source LEFT JOIN {{.Schema}}.lookup ON follower_ns = 3 AND follower_id = client_id;

CREATE TABLE {{.Schema}}.enriched_logins AS
SELECT source.*, person_id FROM {{.Sources.logins}} AS source LEFT JOIN {{.Schema}}.lookup ON follower_ns = 2 AND follower_id = email;

CREATE TABLE {{.Schema}}.enriched_crm AS
SELECT source.*, person_id FROM {{.Sources.crm}} AS source LEFT JOIN {{.Schema}}.lookup ON follower_ns = 1 AND follower_id = member_id;

CREATE TABLE {{.Schema}}.people AS
WITH
candidates (person_id, email, path, time) AS (
  SELECT person_id, email, NULL, time FROM {{.Schema}}.enriched_crm
  UNION ALL
  SELECT person_id, email, NULL, time FROM {{.Schema}}.enriched_logins
  UNION ALL
  SELECT person_id, NULL, path, time FROM {{.Schema}}.enriched_pageviews
)
SELECT person_id, max_by(email, time) FILTER (WHERE email IS NOT NULL) AS email, max_by(path, time) FILTER (WHERE path IS NOT NULL) AS last_path
FROM candidates
GROUP BY person_id;

SELECT count(*) FROM {{.Schema}}.people
