package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/profile"
)

const profileConfig = `
name: shop
keys:
  - {name: email, normalize: [lower]}
  - {name: device, max_links: {email: 2}, when_blocked: latest}
tables:
  - {database: "${db}", table: logins, key_columns: [{column: email, key: email}, {column: device, key: device}]}
  - {database: "${db}", table: visits, key_columns: [{column: device, key: device}]}
canonical_ids:
  - {name: person_id, merge_by_keys: [email, device], stable: true}
  - {name: plain_id, merge_by_keys: [email, device]}
master_tables:
  - name: people
    canonical_id: person_id
    attributes:
      - {name: email, source_columns: [{table: logins}]}
      - {name: pages, array_elements: 2, source_columns: [{table: visits, column: page}]}
`

// profileAnswer is what a program reads from `profile --json`.
type profileAnswer struct {
	ID        string
	Values    []profile.Value
	Lent      []profile.KeyValue
	MergedIDs []string `json:"merged_ids"`
	Changes   []profile.Change
	Masters   map[string]record
	Rows      map[string][]record
}

func (s *site) profile(args ...string) (answer profileAnswer) {
	s.t.Helper()
	must(s.t, json.Unmarshal([]byte(s.output("profile", append(args, "--json")...)), &answer))
	return answer
}

// profileSite has run twice, and the second run merged o'b into ann. It returns o'b's earlier ids, the stable one first.
func profileSite(t *testing.T, kind string) (s *site, earlier [2]string) {
	t.Helper()
	s = newSite(t, engineURL(t, kind))
	s.configure(profileConfig)
	logins := []row{at(10, "ann", "d1"), at(20, "o'b", "d2"), at(1, "cy", "till"), at(2, "di", "till"), at(30, "ann", "till")}
	s.put("logins", []string{"email", "device"}, logins)
	s.put("visits", []string{"device", "page"}, []row{at(11, "d1", "/a"), at(21, "d2", "/b\x1b[2J"), at(31, "till", "/c"), at(40, "d9", "/z")})
	s.run()
	for i, id := range []string{"person_id", "plain_id"} {
		earlier[i] = s.value("SELECT canonical_id FROM {out}." + id + "_lookup WHERE id = 'd2'")
	}
	s.put("logins", []string{"email", "device"}, append(logins, at(50, "o'b", "d1")))
	s.run()
	return s, earlier
}

func TestProfileOnEveryEngine(t *testing.T) {
	on(t, "duckdb + hive iceberg", func(t *testing.T, kind string) {
		s, earlier := profileSite(t, kind)
		ann := s.profile("email=O'B", "email=ann", "--rows")
		same(t, "id", s.value("SELECT canonical_id FROM {out}.person_id_lookup WHERE id = 'ann'"), ann.ID)
		same(t, "values", []string{"email=ann", "email=o'b", "device=d1", "device=d2"}, each(ann.Values, func(v profile.Value) string { return v.Key + "=" + v.Value }))
		same(t, "where d1 was seen", []string{"logins", "visits"}, ann.Values[2].Tables)
		same(t, "when", []int64{10, 50}, []int64{*ann.Values[2].FirstSeenAt, *ann.Values[2].LastSeenAt})
		same(t, "lent", []profile.KeyValue{{Key: "device", Value: "till"}}, ann.Lent)
		same(t, "master row", []any{"o'b", []any{"/c", "/b\x1b[2J"}}, []any{ann.Masters["people"]["email"], ann.Masters["people"]["pages"]})
		same(t, "merged ids", earlier[:1], ann.MergedIDs)
		same(t, "changes", []profile.Change{{Time: s.clock.Add(-aRunsTime).Unix(), Kind: "merge", PreviousID: earlier[0], NewID: ann.ID}}, ann.Changes)
		same(t, "logins", []any{50.0, 30.0, 20.0, 10.0}, each(ann.Rows["logins"], func(r record) any { return r["time"] }))
		same(t, "visits, without the one that is only lent", []any{"d2", "d1"}, each(ann.Rows["visits"], func(r record) any { return r["device"] }))

		byOldID := s.profile("person_id=" + earlier[0])
		same(t, "a merged id leads to", ann.ID, byOldID.ID)
		same(t, "rows that were not asked for", 0, len(byOldID.Rows))
		plain := s.profile("device=d2", "--id", "plain_id")
		same(t, "merged ids of a plain id", earlier[1:], plain.MergedIDs)
		same(t, "masters of another id", 0, len(plain.Masters))

		text := s.output("profile", "email=ann", "--rows", "--whole-group")
		contains(t, text, "person_id "+ann.ID, "1970-01-01T00:00:50Z  logins, visits", "Master table people", earlier[0], "2 rows of visits", `/b\x1b[2J`)
		same(t, "an escape reaches the terminal", false, strings.Contains(text, "\x1b"))
	})
}

func TestProfileSaysWhyThereIsNobody(t *testing.T) {
	s, _ := profileSite(t, "duckdb")
	for person, want := range map[string]struct {
		status int
		reason string
	}{
		"email=zed":      {1, `email "zed" is nobody's (never seen)`},
		"device=till":    {1, "It is lent to"},
		"person_id=nope": {1, "(unknown)"},
		"emial=ann":      {2, `did you mean "email"`},
		"ann":            {2, "write KEY=VALUE"},
	} {
		stdout, stderr, status := s.command("profile", person, "--json")
		same(t, "status for "+person, want.status, status)
		same(t, "output for "+person, "", stdout)
		contains(t, stderr, want.reason)
	}
	s.exec("DROP TABLE {out}.enriched_visits")
	_, stderr, _ := s.command("profile", "email=cy", "--rows")
	contains(t, stderr, "there is no table enriched_visits yet; run first")
}
