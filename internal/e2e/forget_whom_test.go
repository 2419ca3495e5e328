package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/store"
)

var stableConfig = strings.Replace(loginsConfig, "merge_by_keys:", "stable: true, merge_by_keys:", 1)

func (s *site) logins(rows ...row) {
	s.t.Helper()
	s.put("logins", []string{"email", "device"}, rows)
	s.put("visits", []string{"device"}, nil)
}

func (s *site) groupOf(text string) string {
	s.t.Helper()
	return s.value("SELECT canonical_id FROM {out}.person_id_lookup WHERE id = '" + text + "'")
}

func (s *site) erasedBy(person string) []string {
	s.t.Helper()
	receipt, _, err := s.forgetWith("", person)
	must(s.t, err)
	return receipt.ErasedIDs["person_id"]
}

func TestForgetErasesThePersonsEarlierIDsAndNoStrangers(t *testing.T) {
	for _, yaml := range []string{loginsConfig, stableConfig} {
		s := newSite(t, engineURL(t, "duckdb"))
		s.configure(yaml)
		night := func(rows ...row) {
			s.logins(rows...)
			s.run()
		}
		// Ann changes her email twice. A bad row joins Bob to her for a night, and he then gets a better email.
		night(at(1, "ann@3", "c1"), at(1, "bob@2", "c2"))
		ids, bobs := []string{s.groupOf("c1")}, s.groupOf("c2")
		night(at(1, "ann@3", "c1"), at(1, "bob@2", "c2"), at(2, "bob@2", "c1"))
		night(at(1, "ann@3", "c1"), at(1, "bob@2", "c2"), at(3, "bob@1", "c2"))
		for _, email := range []string{"ann@2", "ann@1"} {
			night(at(1, email, "c1"), at(1, "bob@2", "c2"), at(3, "bob@1", "c2"))
			ids = append(ids, s.groupOf("c1"))
		}
		if yaml == stableConfig {
			// A stable id doesn't pass through a device to a new email, so the earlier ones are an earlier owner's.
			ids = ids[len(ids)-1:]
		}
		erased := s.erasedBy("email=ann@1")
		same(t, "erased ids", slices.Compact(slices.Sorted(slices.Values(ids))), erased)
		same(t, "Bob's earlier id is among them", false, slices.Contains(erased, bobs))
	}
}

func TestForgetFindsThePersonThoughTheConfigSpellsHerAnew(t *testing.T) {
	const lower = "{name: email, normalize: [lower]}"
	for _, c := range [][2]string{{"{name: email}", lower}, {lower, "{name: email}"}} {
		for _, yaml := range []string{loginsConfig, stableConfig} {
			s := newSite(t, engineURL(t, "duckdb"))
			s.configure(strings.Replace(yaml, "{name: email}", c[0], 1))
			s.logins(at(1, "Secret@Ann", ""), at(1, "bob", "d2"))
			s.run()
			hers := s.value("SELECT person_id FROM {out}.enriched_logins WHERE device = ''")
			s.configure(strings.Replace(yaml, "{name: email}", c[1], 1))
			same(t, "erased ids", []string{hers}, s.erasedBy("email=Secret@Ann"))
			same(t, "she is in a table", false, strings.Contains(strings.ToLower(fmt.Sprint(s.everything())), "secret"))
		}
	}
}

func TestAnIDWhoseRowsWereDeletedFirstStillNamesItsValues(t *testing.T) {
	s := newSite(t, engineURL(t, "duckdb"))
	s.configure(stableConfig)
	s.logins(at(1, "ann", "d1"), at(1, "bob", "d2"))
	s.run()
	hers := s.groupOf("ann")
	s.logins(at(1, "bob", "d2"))
	same(t, "erased ids", []string{hers}, s.erasedBy("person_id="+hers))
	s.logins(at(1, "ann", ""), at(1, "", "d1"), at(1, "bob", "d2"))
	same(t, "rows once the source is restored", int64(1), s.run().Tables["logins"].Rows)
}

func TestALaterRowCountsOnlyIfAnotherValueLeadsIt(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		s.configure(strings.Replace(loginsConfig, "{name: email}", "{name: email, max_links: 1}", 1))
		later := s.clock.Unix() + aDay
		others := []row{at(1, "shop@x", "d8"), at(1, "shop@x", "d9")}
		s.logins(append(others, at(1, "ann", "d1"), at(2, "shop@x", "d1"))...)
		s.run()
		s.erasedBy("email=ann")
		s.logins(append(others, at(later, "ann", "d1"), at(later, "shop@x", "d1"), at(later, "ann", "new"), at(later, "newcomer", "d1"))...)
		summary := s.run()
		same(t, "later rows that were left out", int64(3), summary.Tables["logins"].LaterRowsLeftOut)
		same(t, "later rows that count", "newcomer", s.value(`SELECT max(email) FROM {out}.enriched_logins WHERE "time" > 2 HAVING count(*) = 1`))
	})
}

func TestAForgottenValueIsNoMarkOfTheState(t *testing.T) {
	for _, marks := range []string{"[member]", "[time, member]"} {
		s := newSite(t, engineURL(t, "duckdb"))
		s.configure(`{name: shop, keys: [{name: member}], canonical_ids: [{name: person_id, merge_by_keys: [member]}],
  tables: [{database: "${db}", table: crm, incremental_columns: ` + marks + `, key_columns: [{column: member, key: member}]}]}`)
		put := func(members ...string) {
			must(t, os.WriteFile(filepath.Join(filepath.Dir(s.path), "crm.csv"), []byte("time,member\n1,"+strings.Join(members, "\n1,")+"\n"), 0o600))
		}
		put("77770001", "77770002")
		s.run()
		s.erasedBy("member=77770002")
		s.holdsNone("77770002")
		s.run()
		same(t, "the state has her number", false, strings.Contains(fmt.Sprint(s.read(layout.StateTable)), "77770002"))
		put("77770001", "77770002", "77770003")
		same(t, "rows", int64(2), s.run().Tables["crm"].Rows)
	}
}

func TestTheReceiptIsGivenBeforeTheCommit(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 2)
	before := s.everything()
	s.engine.Intercept = func(statement engine.Statement, send func() error) error {
		if statement.Task == store.PublishTask {
			return errStopped
		}
		return send()
	}
	receipt, _, err := s.forgetWith("", "email=g")
	contains(t, err, errStopped.Error())
	contains(t, receipt.Deletions, "'d5'")
	same(t, "tables", before, s.everything())
}

func TestTheFirstScriptOfANewSchemaStopsAtAnothersRecord(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 2)
	s.erasedBy("email=g")
	first := s.schema
	s.schema += "_new"
	contains(t, s.send(s.blindScript(compiler.Options{})), "people are forgotten in schema "+first)
	must(t, s.send(s.blindScript(compiler.Options{ForgottenFrom: "none"})))
	must(t, s.send(s.blindScript(compiler.Options{})))
}
