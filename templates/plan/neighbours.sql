-- {{.Alias}}: the key values that share a row with a value of a key that has max_links.
SELECT key_value, neighbour
FROM (
  SELECT {{template "slot" .Limited}} AS key_value, {{template "slot" .Slots}} AS neighbour
  FROM (
    {{indent 4 .Rows}}
  )
  CROSS JOIN UNNEST({{template "numbers" .Limited.Numbers}}) AS limited_slots (limited_slot)
  CROSS JOIN UNNEST({{template "numbers" .Slots.Numbers}}) AS slots (slot)
)
WHERE key_value <> neighbour
