{{/* Each value that matters to an erasure, with the kind of entry that it gets in the record. Two further kinds get none:
claimed, for a value of somebody who stays too; and spared, for the leader of a row of theirs that holds a forgotten value. */ -}}
WITH
{{- if .Uses}}
people AS (
  SELECT DISTINCT group_id FROM {{.Members}}
),
uses AS (
  SELECT key_value, leader, beside, last_seen_at, uses.group_id, uses.group_id IS NOT NULL AND people.group_id IS NULL AS is_of_others
  FROM {{.Uses}} AS uses
  LEFT JOIN people ON people.group_id = uses.group_id
),
-- A value that a request or a pin names, or that is of the first key, is the person's wherever it stands.
named_values AS (
  SELECT key_value FROM {{.Named}} WHERE key_value IS NOT NULL
{{- with .Pins}}
  UNION ALL
  SELECT key_value FROM {{.}} WHERE is_in_graph
{{- end}}
),
own AS (
  SELECT
    group_id,
    key_value,
    CASE
      WHEN key_value IN (SELECT key_value FROM {{.Values}} WHERE group_id NOT IN (SELECT group_id FROM people)) THEN 'claimed'
      WHEN key_value < '02' OR key_value IN (SELECT key_value FROM named_values) THEN 'forgotten'
      -- Pins may give a shared tablet to one person. It takes only that person's rows with it.
      WHEN key_value IN (SELECT key_value FROM uses WHERE is_of_others) THEN 'lent'
      ELSE 'forgotten'
    END AS kind,
    last_seen_at
  FROM {{.Members}}
),
{{- with .Blocked}}
users AS (
  SELECT
    blocked.key_value,
    min(IF(is_of_others, NULL, uses.group_id)) AS user_id,
    bool_or(is_of_others) AS is_shared,
    min(borrower.group_id) AS borrower_id,
    max(IF(is_of_others, NULL, last_seen_at)) AS last_seen_at
  FROM uses
  JOIN {{.}} AS blocked ON blocked.key_value = uses.key_value
  LEFT JOIN people AS borrower ON borrower.group_id = blocked.lent_to
  WHERE blocked.key_value NOT IN (SELECT key_value FROM {{$.Members}})
  GROUP BY blocked.key_value
),
of_blocked AS (
  SELECT
    coalesce(IF(is_shared, borrower_id, NULL), user_id) AS group_id,
    key_value,
    CASE WHEN NOT is_shared THEN 'forgotten' WHEN borrower_id IS NOT NULL THEN 'lent' ELSE 'blocked' END AS kind,
    IF(is_shared AND borrower_id IS NULL, NULL, last_seen_at) AS last_seen_at
  FROM users
  WHERE user_id IS NOT NULL
),
-- A row of blocked values alone goes with the best of them that is lent.
beside_loans AS (
  SELECT DISTINCT lent.lent_to AS group_id, other.key_value
  FROM uses
  JOIN {{.}} AS lent ON lent.key_value = uses.key_value
  JOIN {{.}} AS other ON other.key_value = uses.beside
  WHERE lent.lent_to IN (SELECT group_id FROM people) AND (other.lent_to IS NULL OR other.key_value > lent.key_value)
),
{{- end}}
judged AS (
  SELECT * FROM own
{{- if .Blocked}}
  UNION ALL
  SELECT * FROM of_blocked
  UNION ALL
  SELECT group_id, key_value, 'beside', NULL FROM beside_loans
{{- end}}
  UNION ALL
  SELECT DISTINCT members.group_id, uses.leader, 'spared', NULL
  FROM uses
  JOIN {{.Members}} AS members ON members.key_value = uses.key_value
  WHERE is_of_others
),
{{- else}}
judged AS (
  SELECT group_id, key_value, 'forgotten' AS kind, last_seen_at FROM {{.Members}}
),
{{- end}}
timed AS (
  SELECT *, max(last_seen_at) OVER (PARTITION BY group_id) AS last_row_at FROM judged
)
SELECT
  group_id,
  CAST({{template "name of key" (pair .Keys "key_value")}} AS VARCHAR) AS key_name,
  {{template "key text" "key_value"}} AS key_text,
  CAST(kind AS VARCHAR) AS kind,
  IF(last_row_at > {{.Clock}}, last_row_at, {{.Clock}}) AS absent_until
FROM timed
