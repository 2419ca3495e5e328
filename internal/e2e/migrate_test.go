package e2e

import (
	"strings"
	"testing"
)

func TestAdoptKeepsIDsThatWereMadeWithUnknownMasks(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		s.night(2)
		const idLine = "  - {name: person_id, merge_by_keys: [email, device]}\n"
		withMasks := func(lines string) string {
			return strings.Replace(loginsConfig, idLine, "  - name: person_id\n    merge_by_keys: [email, device]\n"+lines, 1)
		}
		s.configure(withMasks("    key_masks: {email: 08c30b244e300834b5, device: 000000000000000012}\n"))
		s.run()
		// The vendor may number the keys in another order.
		s.rewrite("person_id_keys", "SELECT 3 - key_type AS key_type, key_name FROM {out}.person_id_keys")
		s.rewrite("person_id_lookup", "SELECT id, 3 - id_key_type AS id_key_type, canonical_id FROM {out}.person_id_lookup")
		s.rewrite("person_id_graph", "SELECT follower_id, 3 - follower_ns AS follower_ns, leader_id, 3 - leader_ns AS leader_ns FROM {out}.person_id_graph")
		theirs := s.schema
		s.schema += "_trial"

		s.configure(loginsConfig)
		s.run()
		contains(t, s.output("compare", "--with", theirs), "of 5 ids", "0 kept, 5 renamed")
		s.configure(withMasks(s.output("adopt", "--from", theirs)))
		s.run()
		contains(t, s.output("compare", "--with", theirs), "5 kept, 0 renamed, 0 merged, 0 split, 0 removed")

		// With stable, an adopted id outlasts a better value.
		plain, trial := readFile(t, s.path), s.schema
		s.schema += "_stable"
		s.configure(strings.Replace(plain, "    merge_by_keys:", "    stable: true\n    merge_by_keys:", 1))
		s.run()
		s.exec("INSERT INTO {src}.logins VALUES (90, 'a', 'd1'), (91, 'h', 'd9')")
		s.run()
		contains(t, s.output("compare", "--with", theirs), "5 kept, 0 renamed")
		s.schema = trial
		s.configure(plain)

		s.put("logins", []string{"email", "device"}, []row{at(1, "b", "d1"), at(1, "c", "d2"), at(1, "e", "d3"), at(1, "e", "d4")})
		s.run()
		pairs := t.TempDir() + "/pairs.csv"
		contains(t, s.output("compare", "--with", theirs, "--out", pairs, "--json"), `"total":5,"kept":2,"renamed":0,"merged":1,"split":1,"removed":1`)
		contains(t, readFile(t, pairs), "previous_id,new_id,kind", ",merge,", ",split,", ",,removed,")

		s.schema = theirs
		s.rewrite("person_id_lookup", "SELECT id, id_key_type, IF(id IN ('g', 'd5'), 'AAAAAAAAAAAA', canonical_id) AS canonical_id FROM {out}.person_id_lookup")
		stdout, stderr, status := s.command("adopt", "--from", theirs)
		same(t, "output and status", []any{"", 1}, []any{stdout, status})
		contains(t, stderr, "no single mask", `1 of 5 don't fit, such as "AAAAAAAAAAAA"`)
	})
}
