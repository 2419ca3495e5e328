//go:build cgo

package draft_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/cli"
	"github.com/idunify/idunify/internal/config"
)

const leastF1 = 0.9

func idunify(t *testing.T, args ...string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := cli.Run(args, &stdout, &stderr); status != 0 {
		t.Fatalf("%v exited with %d: %s", args, status, &stderr)
	}
}

func draftFor(t *testing.T, data string) (path string) {
	t.Helper()
	dir := t.TempDir()
	idunify(t, "init", dir, "--from", data)
	path = filepath.Join(dir, "unify.yml")
	text, err := os.ReadFile(path)
	must(t, err)
	t.Cleanup(func() {
		if t.Failed() || testing.Verbose() {
			t.Log(string(text))
		}
	})
	return path
}

// idsOfRows runs a config, and returns the id of each enriched row that has one, under the name that a function gives the row.
func idsOfRows(t *testing.T, path, data string, nameOf func(alias string, row object) string) map[string]string {
	t.Helper()
	out := t.TempDir()
	engine := "--engine=duckdb:" + filepath.Join(out, "out.duckdb")
	idunify(t, "run", path, "--data", data, engine)
	u, err := config.Load(path, config.Options{})
	must(t, err)
	export := []string{"export", path, engine, "--format=jsonl", "--out", out}
	for _, table := range u.Tables {
		export = append(export, table.Enriched())
	}
	idunify(t, export...)
	ids := map[string]string{}
	for _, table := range u.Tables {
		text, err := os.ReadFile(filepath.Join(out, table.Enriched()+".jsonl"))
		must(t, err)
		for line := range bytes.Lines(text) {
			var row object
			must(t, json.Unmarshal(line, &row))
			id, hasID := row[u.IDs[0].Name].(string)
			delete(row, u.IDs[0].Name)
			if hasID {
				ids[nameOf(table.Alias, row)] = id
			}
		}
	}
	return ids
}

// checkF1 scores the pairs of rows that share an id against those that are one person's. A row without an id is in no pair.
func checkF1(t *testing.T, truth, found map[string]string) {
	t.Helper()
	var truePairs, foundPairs, both float64
	people, ids, cells := map[string]float64{}, map[string]float64{}, map[[2]string]float64{}
	for row, person := range truth {
		truePairs += people[person]
		people[person]++
		if id, hasID := found[row]; hasID {
			foundPairs, both = foundPairs+ids[id], both+cells[[2]string{person, id}]
			ids[id]++
			cells[[2]string{person, id}]++
		}
	}
	f1 := 2 * both / (truePairs + foundPairs)
	t.Logf("F1 %.3f: precision %.3f, recall %.3f, over %d rows", f1, both/foundPairs, both/truePairs, len(truth))
	if truePairs == 0 || f1 < leastF1 {
		t.Errorf("F1 is below %g", leastF1)
	}
}

// The examples have no record of who is who. What their own configs find stands in for it, on the rows that those give an id.
func TestADraftFindsThePeopleOfEachExample(t *testing.T) {
	for _, name := range []string{"shop", "retail"} {
		t.Run(name, func(t *testing.T) {
			data := filepath.Join("..", "..", "examples", name)
			wholeRow := func(alias string, row object) string { return fmt.Sprint(alias, row) }
			checkF1(t, idsOfRows(t, filepath.Join(data, "unify.yml"), data, wholeRow), idsOfRows(t, draftFor(t, data), data, wholeRow))
		})
	}
}

func TestADraftFindsThePeopleThatTheDataWasMadeFrom(t *testing.T) {
	for _, layout := range []struct {
		name     string
		generate func(*testing.T, uint64) *world
		// noKeys are columns that would join strangers, and times the time, unit and mark of some table.
		noKeys []string
		times  string
	}{
		{"software", softwareCompany, []string{"context.ip", "country", "account_id", "referred_by", "assignee_id", "assignee_email", "properties.listing"}, "timestamp 1 receivedAt"},
		{"stores", germanStores, []string{"Bestellnummer", "PLZ", "Land", "Kassierer", "Kasse"}, "Zeit 1000 Zeit"},
		{"online", onlineStore, []string{"AccountId", "OwnerId", "browser_ip", "geo.country", "lahjan_saaja"}, "event_timestamp 1000000 event_timestamp"},
		{"library", polishLibrary, []string{"lp", "egzemplarz", "skad", "wiek"}, "kiedy 1 kiedy"},
	} {
		t.Run(layout.name, func(t *testing.T) {
			w := layout.generate(t, 1)
			path := draftFor(t, w.dir)
			checkChoices(t, path, layout.noKeys, layout.times)
			truth := map[string]string{}
			for alias, rows := range w.truth {
				for cell, person := range rows {
					truth[alias+" "+cell] = fmt.Sprint(person)
				}
			}
			checkF1(t, truth, idsOfRows(t, path, w.dir, func(alias string, row object) string {
				return fmt.Sprint(alias, " ", row[strings.ToLower(w.rowColumn[alias])])
			}))
		})
	}
}

func checkChoices(t *testing.T, path string, noKeys []string, times string) {
	t.Helper()
	u, err := config.Load(path, config.Options{})
	must(t, err)
	for _, key := range u.Keys {
		if key.Lends && key.Name != "phone" {
			t.Errorf("%s is lent, which gives one person the rows of all who share it", key.Name)
		}
	}
	var found []string
	for _, table := range u.Tables {
		for _, part := range table.KeyParts() {
			if slices.Contains(noKeys, part.String()) {
				t.Errorf("%s of %s is a key", part, table.Name)
			}
		}
		for _, mark := range table.IncrementalColumns {
			found = append(found, fmt.Sprint(table.Time.Name, " ", table.TicksPerSecond, " ", mark.Name))
		}
	}
	if !slices.Contains(found, times) {
		t.Errorf("no table has the time, unit and mark %q, only %s", times, strings.Join(found, "; "))
	}
}
