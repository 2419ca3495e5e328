package e2e

import (
	"testing"
)

// loginsConfig has one table whose earlier rows get new ids on the second night, and one that only grows.
const loginsConfig = `name: shop
keys: [{name: email}, {name: device}]
tables:
  - {database: "${db}", table: logins, incremental_columns: [time], key_columns: [{column: email, key: email}, {column: device, key: device}]}
  - {database: "${db}", table: visits, incremental_columns: [time], key_columns: [{column: device, key: device}]}
canonical_ids:
  - {name: person_id, merge_by_keys: [email, device]}
master_tables:
  - {name: people, canonical_id: person_id, attributes: [{name: devices, array_elements: 3, source_columns: [{table: logins, column: device}]}]}
`

func at(time int64, cells ...string) row {
	return row{&time, each(cells, func(cell string) *string { return &cell })}
}

func newLoginsSite(t *testing.T, url string) *site {
	t.Helper()
	s := newSite(t, url)
	s.configure(loginsConfig)
	s.night(1)
	return s
}

// night puts the sources as they are on night 1 or 2.
func (s *site) night(n int) {
	s.t.Helper()
	logins := []row{at(10, "b", "d1"), at(20, "c", "d2"), at(30, "e", "d3"), at(35, "g", "d5"), at(40, "c", "d1"), at(50, "f", "d4")}
	visits := []row{at(10, "d3"), at(60, "d3"), at(70, "d9")}
	if n == 1 {
		logins, visits = logins[:4], visits[:1]
	}
	s.put("logins", []string{"email", "device"}, logins)
	s.put("visits", []string{"device"}, visits)
}
