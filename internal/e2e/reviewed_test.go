package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/engine"
)

var (
	runAndPass = regexp.MustCompile(`(idunify_tmp_)(?:script|[0-9a-f]{12})|(_loop)_\d+`)
	// readParameter is how a script reads a parameter, and literalParameter what a run may write in its place.
	readParameter    = regexp.MustCompile(`\(SELECT \w+ FROM \S+(?:parameters|previous_marks)\)|SELECT utc_day FROM \S+ WHERE table_id = \d+`)
	literalParameter = `(?:CAST\(-?\d+ AS BIGINT\)|'[^']*'|NULL|true|false|-?\d+(?:, -?\d+)*)`
	changesRows      = regexp.MustCompile(`(?m)^(CREATE TABLE|INSERT INTO|UPDATE|DELETE FROM) `)
	// ofPublishing matches stand-ins, the statements that only bring tables that are built already into place, and those of the lock.
	ofPublishing = regexp.MustCompile(`^-- (The state after|Some of the state's|The earlier rows of|Nothing is new|Adds the new rows)|^INSERT INTO|^CREATE` +
		`|^-- (A copy of m_|The groups whose published rows go|The published profiles have other)|\n(DELETE FROM|INSERT INTO) \w+\.m_`)
)

// patternsOf makes each statement of a script into a pattern for what a run may send.
func patternsOf(script string) []*regexp.Regexp {
	return each(strings.Split(runAndPass.ReplaceAllString(script, "$1$2"), ";\n"), func(statement string) *regexp.Regexp {
		if _, rest, startsTask := strings.Cut(statement, " ====\n"); startsTask {
			statement = rest
		}
		return regexp.MustCompile("^" + strings.Join(each(readParameter.Split(strings.TrimSpace(statement), -1), regexp.QuoteMeta), literalParameter) + "$")
	})
}

// runAsCompiled runs, and finds each statement that computes rows in the script for the same flags.
func (s *site) runAsCompiled(flags ...string) {
	s.t.Helper()
	log := filepath.Join(s.t.TempDir(), "sent.sql")
	summary := s.output("run", append([]string{"--sql-log", log, "--json", "--full-refresh-days=0"}, flags...)...)
	if strings.Contains(summary, `"mode":"incremental"`) {
		flags = append(flags, "--incremental")
	}
	script, found := patternsOf(s.output("compile", append(flags, "--loops=2")...)), 0
	sent := regexp.MustCompile(`(?m)^-- task .*\n`).ReplaceAllString(runAndPass.ReplaceAllString(readFile(s.t, log), "$1$2"), "")
	for statement := range strings.SplitSeq(sent, ";\n") {
		statement = strings.TrimSpace(statement)
		if !changesRows.MatchString(statement) || ofPublishing.MatchString(statement) {
			continue
		}
		if !slices.ContainsFunc(script, func(pattern *regexp.Regexp) bool { return pattern.MatchString(statement) }) {
			s.t.Fatalf("compile %v lacks this statement:\n%s", flags, statement)
		}
		found++
	}
	same(s.t, "more than one statement was compared", true, found > 1)
}

func TestEachStatementOfARunIsInTheCompiledScript(t *testing.T) {
	on(t, "duckdb hive + iceberg", func(t *testing.T, kind string) {
		forSeeds(t, kind, 600, tries(kind, 4, 1), func(_ *testing.T, s *site, w *world) {
			if w.chance(40) {
				w.drawIdentityOptions(s)
			}
			s.runAsCompiled()
			for range min(2, tries(kind, 2, 1)) {
				evolve(s, w)
				s.runAsCompiled(pick(w, [][]string{nil, nil, {"--algorithm=classic"}, {"--keep-debug-tables"}, {"--append-only"}})...)
			}
		})
	})
}

func TestARunSendsOnlyTheSQLThatWasApproved(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		full, incremental := t.TempDir(), t.TempDir()
		s.output("diff", full, "--update", "--loops=4", "--now=5")
		s.output("diff", incremental, "--update", "--incremental")
		refused := func(status int, message string, flags ...string) {
			t.Helper()
			log := filepath.Join(t.TempDir(), "sent.sql")
			_, stderr, got := s.command("run", append(flags, "--sql-log", log)...)
			same(t, "status after "+stderr, status, got)
			contains(t, stderr, message)
			same(t, "writes", "", regexp.MustCompile(`(?m)^(CREATE|DROP|INSERT|ALTER).*`).FindString(readFile(t, log)))
		}
		refused(1, "+++ ", "--expect", full, "--algorithm=classic")
		refused(2, "pass --expect too", "--expect-incremental", incremental)
		s.output("run", "--expect", full)
		s.night(2)
		refused(2, "--expect-incremental", "--expect", full)
		refused(1, "differs from "+full, "--expect", full, "--expect-incremental", full)
		contains(t, s.output("run", "--expect", full, "--expect-incremental", incremental), "incremental run")

		must(t, os.Remove(filepath.Join(full, "001_prepare.sql")))
		refused(1, "001_prepare.sql", "--expect", full, "--expect-incremental", incremental, "--full-refresh")
	})
}

func TestTheLogHasEachStatementWithItsTaskAndQuery(t *testing.T) {
	on(t, "duckdb hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		log := filepath.Join(t.TempDir(), "sent.sql")
		s.output("run", "--sql-log", log)
		entry := regexp.MustCompile(`-- task enrich.visits, sent 2\S+Z, [\d.]+ s(?:, query (\w+))?\n(?:BEGIN.*\n)?-- visits: every row`).FindStringSubmatch(readFile(t, log))
		same(t, "parts of the entry", 2, len(entry))
		if kind == "hive" {
			source, err := engine.Value[string](t.Context(), s.engine, engine.SQL("SELECT source FROM system.runtime.queries WHERE query_id = '"+entry[1]+"'"))
			must(t, err)
			contains(t, source, "/enrich.visits")
		}
	})
}
