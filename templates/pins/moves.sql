SELECT
  key_values.follower,
  first_value(key_values.follower) OVER (
    PARTITION BY coalesce(nearest.label, first_label)
    ORDER BY {{template "order of election" .}}
  ) AS leader,
  is_contested OR pinned_as IS NOT NULL AS is_alone
FROM {{.Members}} AS key_values
LEFT JOIN {{.Labels}} AS nearest ON nearest.follower = key_values.follower

{{- define "moved members" -}}
SELECT members.follower, coalesce(moves.leader, members.leader) AS leader, first_seen_at, last_seen_at, {{names .BitColumns}}
FROM {{.Members}} AS members
LEFT JOIN {{.Moves}} AS moves ON moves.follower = members.follower
{{- end}}

{{- define "moved memberships" -}}
SELECT DISTINCT earlier.follower, coalesce(own.leader, claimer.leader, earlier.leader) AS leader
FROM {{.Memberships}} AS earlier
LEFT JOIN {{.Moves}} AS own ON own.follower = earlier.follower AND own.is_alone
LEFT JOIN {{.Moves}} AS claimer ON claimer.follower = earlier.leader
{{- end}}
