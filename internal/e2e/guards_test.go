package e2e

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/run"
)

func TestGuardsAndDryRunsPublishNothing(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 2)
		before := s.everything()
		for _, c := range []struct {
			flag, message string
			status        int
		}{
			{"--max-group-size=3", `has 4 key values, led by email "***"`, 1},
			{"--max-changed=24.9", "1 of the 4 previous values of person_id would change (25.00%)", 1},
			{"--dry-run", "earlier ids changed: merge 1", 0},
		} {
			stdout, stderr, status := s.command("run", c.flag, "--full-refresh-days=0")
			same(t, "status after "+stderr, c.status, status)
			contains(t, stdout+stderr, c.message, "Nothing was published")
			same(t, "tables after "+c.flag, before, s.everything())
		}
		contains(t, s.output("run", "--max-group-size=4", "--max-changed=25"), "Published")
	})
}

func TestAllValuesOfAnIDThatLeftTheConfigCountAsRemoved(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 2)
	before := s.everything()
	s.configure(strings.ReplaceAll(loginsConfig, "person_id", "customer_id"))
	_, stderr, status := s.command("run", "--max-changed=99")
	same(t, "status", 1, status)
	contains(t, stderr, "person_id has left the config, so all 4 of its values count as removed")
	same(t, "tables", before, s.everything())
	s.output("run")
	s.output("run", "--max-changed=0")
}

// crowdSite has had a night of 2,000 logins, a hundred a day, each of its own person.
func crowdSite(t *testing.T, kind string) *site {
	t.Helper()
	s := newLoginsSite(t, engineURL(t, kind))
	s.putCrowd("'person' || n || '@x'", "'d' || n", "true")
	s.run()
	return s
}

// putCrowd takes the SQL of a login's email and device, and of whether it exists. In each, n is its number, as text in the two keys.
func (s *site) putCrowd(email, device, exists string) {
	s.t.Helper()
	numbers := "UNNEST(sequence(0, 2999))"
	if s.engine.Embedded {
		numbers = "range(3000)"
	}
	asText := regexp.MustCompile(`\|\| n\b`)
	email, device = asText.ReplaceAllString(email, "|| CAST(n AS VARCHAR)"), asText.ReplaceAllString(device, "|| CAST(n AS VARCHAR)")
	if !strings.Contains(exists, "2000") {
		exists = "n < 2000 AND (" + exists + ")"
	}
	s.exec("DROP TABLE {src}.logins", fmt.Sprintf(`CREATE TABLE {src}.logins AS
		SELECT CAST(1700006400 + 864 * n AS BIGINT) AS "time", CAST(%s AS VARCHAR) AS email, CAST(%s AS VARCHAR) AS device FROM %s AS t (n) WHERE %s`,
		email, device, numbers, exists))
}

type badNight struct {
	name, email, device, exists string
	// stops is what a run and a script say, or nothing if the night is fine.
	stops [2]string
}

const plainEmail, plainDevice = "'person' || n || '@x'", "'d' || n"

var badNights = []badNight{
	{"31 emails", plainEmail, "IF(n < 31, 'kiosk', 'd' || n)", "true", [2]string{"a group of 31 emails and phones", "a group of 31 emails and phones"}},
	{"an empty export", plainEmail, plainDevice, "false", [2]string{"had 2,000 in the last run: it is empty", "logins has lost 2000 of its 2000 rows"}},
	{"all values respelt", "'Person' || n || '@x'", plainDevice, "true", [2]string{"2,000 of the 2,000 previous values of person_id would change", "would change 2000"}},
	{"retention of a half", plainEmail, plainDevice, "n >= 1000", [2]string{}},
	{"30 emails", plainEmail, "IF(n < 30, 'kiosk', 'd' || n)", "true", [2]string{}},
	{"1,001 values", "IF(n < 1000, 'junk', 'person' || n || '@x')", plainDevice, "true", [2]string{"a group of 1,001 key values", "a group of 1001 key values"}},
	{"1,000 values", "IF(n < 999, 'junk', 'person' || n || '@x')", plainDevice, "true", [2]string{}},
	{"1,000 ids renamed", "IF(n < 1000, 'P', 'p') || 'erson' || n || '@x'", plainDevice, "true", [2]string{}},
	{"a tenth of the newest rows", plainEmail, plainDevice, "n < 1800", [2]string{}},
	{"more of the newest rows", plainEmail, plainDevice, "n < 1799", [2]string{"has 1,799 rows, and had 2,000", "logins has lost 201"}},
	{"rows here and there", plainEmail, plainDevice, "n % 8 <> 0", [2]string{"has 1,750 rows", "logins has lost 250"}},
	{"retention within a day, and new rows", plainEmail, plainDevice, "n >= 950 AND n < 2000 + 50", [2]string{}},
	{"retention of over a half", plainEmail, plainDevice, "n >= 1001", [2]string{"has 999 rows", "logins has lost 1001"}},
	{"retention, and a hole", plainEmail, plainDevice, "n >= 500 AND n NOT BETWEEN 1000 AND 1300", [2]string{"has 1,199 rows", "logins has lost 801"}},
}

func TestABadNightIsStoppedWithoutAnyFlag(t *testing.T) {
	on(t, "duckdb hive + iceberg", func(t *testing.T, kind string) {
		newCopy := copies(t, kind, func(t *testing.T) *site { return crowdSite(t, kind) })
		nights := badNights
		if !isEmbedded(kind) && !everything {
			nights = nights[:1]
		}
		for i, night := range nights {
			t.Run(night.name, func(t *testing.T) {
				t.Parallel()
				s := newCopy(t)
				s.putCrowd(night.email, night.device, night.exists)
				_, ofRun := s.try(func(o *run.Options) { o.DryRun, o.FullRefresh = true, i%2 == 1 })
				ofScript := s.send(s.blindScript(compiler.Options{Incremental: i%2 == 1}))
				if night.stops[0] == "" {
					must(t, errors.Join(ofRun, ofScript))
					return
				}
				same(t, "a guard stopped the run", true, errors.Is(ofRun, run.ErrGuard))
				contains(t, ofRun, night.stops[0], "Nothing was published")
				contains(t, ofScript, night.stops[1], "Nothing was published")
				same(t, "ids that are published", "2000", s.value("SELECT CAST(count(*) AS VARCHAR) FROM {out}.people"))
				wayThrough := regexp.MustCompile(`let this run through with (\S+) (\d+)`).FindStringSubmatch(ofRun.Error())
				s.output("run", wayThrough[1], wayThrough[2])
			})
		}
	})
}

func TestEveryGuardThatTripsIsListedAndStopsAnErasure(t *testing.T) {
	s := crowdSite(t, "duckdb")
	s.putCrowd("'Person' || n || '@x'", "IF(n < 40, 'kiosk', 'd' || n)", "n < 1500")
	for _, command := range [][]string{{"run"}, {"forget", "device=d100", "--yes"}} {
		_, stderr, status := s.command(command[0], command[1:]...)
		same(t, "status", 1, status)
		contains(t, stderr, "--max-group-size 41", "--max-changed 100", "--max-source-drop 25", "removed 539, rename 1,461",
			`device "kiosk" is linked to 40`, `invalid_texts: ["kiosk"]`, `led by email "Pe***@x"`)
		same(t, "a person's value in the log", false, strings.Contains(stderr, "Person"))
	}
	s.output("forget", "device=d100", "--yes", "--max-group-size=41", "--max-changed=100", "--max-source-drop=25")
}

func TestALimitRisesToTwiceWhatAFlagLetThrough(t *testing.T) {
	s := crowdSite(t, "duckdb")
	kiosk := func(emails int) {
		s.putCrowd(plainEmail, fmt.Sprintf("IF(n < %d, 'kiosk', 'd' || n)", emails), "true")
	}
	kiosk(35)
	must(t, s.send(s.blindScript(compiler.Options{MaxGroupSize: 36})))
	s.run(func(o *run.Options) { o.Skip.CanonicalIDs = true })
	kiosk(70)
	s.run()
	kiosk(71)
	_, err := s.try()
	contains(t, err, "71 emails and phones, which is more than the default limit of 70")
	contains(t, s.send(s.blindScript(compiler.Options{Incremental: true})), "the limit is 70")
}

func TestRowsAreCountedBeforeWhereAndErasure(t *testing.T) {
	s := crowdSite(t, "duckdb")
	s.configure(strings.Replace(loginsConfig, "table: logins,", `table: logins, where: "email LIKE '%7@x'",`, 1))
	s.run()
	s.putCrowd(plainEmail, plainDevice, "n >= 900")
	s.run()
	s.putCrowd(plainEmail, plainDevice, "n >= 900 AND n % 10 > 2")
	_, err := s.try()
	contains(t, err, "table logins has 770 rows, and had 1,100")

	s = siteBeforeNight(t, "duckdb", 2)
	s.output("forget", "email=e", "device=d9", "--yes")
	same(t, "rows of visits", int64(0), s.run().Tables["visits"].Rows)
}
