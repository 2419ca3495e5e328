package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/run"
)

const clubConfig = `{name: club, keys: [{name: email, normalize: [lower]}, {name: card}],
  tables: [{database: "${db}", table: club_visits, incremental_columns: [time], key_columns: [{column: email, key: email}, {column: card, key: card}]}],
  canonical_ids: [{name: member_id, stable: true, merge_by_keys: [email, card]}],
  master_tables: [{name: members, canonical_id: member_id, changed_at: true, attributes: [{name: court, source_columns: [{table: club_visits}]}]}]}`

func clubSite(t *testing.T, kind string) *site {
	t.Helper()
	s := shopSite(t, kind)
	s.configure(clubConfig)
	return s
}

// clubVisits are the rows on the first, second and third night. Ann and Bob are forgotten between the first two, and Bob comes back.
func (s *site) clubVisits(night int, more ...row) {
	s.t.Helper()
	const afterErasure = 1_735_700_000
	rows := []row{at(1, "Ann@x", "c1", "ann's"), at(2, "bob@x", "c2", "bob's"), at(3, "cy@x", "c3", "north"), at(4, "di@x", "c4", "south")}
	for n := range 40 {
		rows = append(rows, at(5, fmt.Sprint("guest", n, "@x"), "front desk", "east"))
	}
	if night > 1 {
		rows = append(rows, at(afterErasure, "bob@x", "c5", "west"), at(afterErasure, "di@x", "c3", "north"))
	}
	if night > 2 {
		rows = append(rows, at(afterErasure+aDay, "ANN@x", "c1", "ann's"), at(afterErasure+aDay, "bob@x", "c6", "centre"))
	}
	s.put("club_visits", []string{"email", "card", "court"}, append(rows, more...))
}

// liveThroughErasures has some release run the first two nights.
func (s *site) liveThroughErasures(call func(command string, flags ...string)) {
	s.t.Helper()
	now := func(runs int) string { return fmt.Sprint("--now=", s.clock.Unix()+int64(runs)) }
	s.clubVisits(1)
	call("run", now(0), "--max-group-size=41", "--forgotten-from=none")
	call("forget", now(1), "email=ann@x", "email=bob@x", "--yes")
	if strings.Contains(s.value("SELECT max(kind) FROM {out}."+layout.ForgottenTable), "forgotten") { // before format 3, every later row counted
		call("forget", now(2), "--lift", "email=bob@x", "--yes")
	}
	s.clubVisits(2)
	call("run", now(3))
}

// A file of testdata/formats/club is an output schema as a release left it after liveThroughErasures.
func TestEveryStoredFormatKeepsItsIDsItsHistoryAndItsForgottenPeople(t *testing.T) {
	for kind, writer := range map[string]string{"duckdb": "duckdb", "hive": "trino"} {
		on(t, kind, func(t *testing.T, kind string) {
			files, err := filepath.Glob("testdata/formats/club/*-" + writer + ".sql")
			must(t, err)
			same(t, "formats with a record that have files", layout.Format-1, len(files))
			for _, file := range files {
				s := clubSite(t, kind)
				must(t, s.send(readFile(t, file)))
				s.carriesTheClubOn(file)
			}
		})
	}
}

func (s *site) carriesTheClubOn(file string) {
	t := s.t
	t.Helper()
	s.clock = s.clock.AddDate(0, 0, 2)
	before := s.everything()
	ids := func() []string {
		return slices.Sorted(slices.Values(each(s.read("member_id_ids")["member_id_ids"], func(r record) string { return fmt.Sprint(r["id"], r["current_id"], r["issued_at"]) })))
	}
	idsBefore := ids()
	s.clubVisits(3)
	if s.engine.Embedded && strings.Contains(file, "/2-") {
		contains(t, s.send(s.output("compile")), "Use `idunify run` once")
	}
	contains(t, s.run(keepPrevious).Warnings, "left out 1 row of table club_visits")
	same(t, "ids after "+file, idsBefore, ids())
	same(t, "changes after "+file, before["member_id_changes"], s.everything()["member_id_changes"])
	courts := "SELECT array_join(array_sort(array_agg(DISTINCT court)), ' ') FROM {out}.enriched_club_visits"
	changed := fmt.Sprint("SELECT max(court) || CAST(count(*) AS VARCHAR) FROM {out}.members WHERE changed_at > ", s.clock.AddDate(0, 0, -1).Unix())
	if s.engine.Embedded {
		courts = strings.Replace(courts, "array_join", "array_to_string", 1)
	}
	same(t, "rows after "+file, "centre east north south west", s.value(courts))
	same(t, "changed profiles after "+file, "centre1", s.value(changed))
	if !s.engine.Embedded {
		return
	}

	_, err := s.rollBack()
	must(t, err)
	same(t, "the record after a rollback", before[layout.ForgottenTable], s.everything()[layout.ForgottenTable])
	s.run()
	must(t, s.send(s.output("compile", "--incremental")))
	same(t, "rows after a script", "centre east north south west", s.value(courts))
	contains(t, s.send(s.blindScript(compiler.Options{})), "people are forgotten here")

	// The 40 emails that the release published may double.
	var guests []row
	for n := 40; n <= 80; n++ {
		guests = append(guests, at(6, fmt.Sprint("guest", n, "@x"), "front desk", "east"))
	}
	s.clubVisits(3, guests...)
	_, err = s.try()
	contains(t, err, "81 emails and phones", "limit of 80")
	s.clubVisits(3, guests[1:]...)
	s.run(func(o *run.Options) { o.FullRefreshDays = 0 })
}
