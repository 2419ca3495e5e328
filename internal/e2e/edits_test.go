package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
)

// eachReadOfTheSources runs a copy of a site once for each statement that names a source, and lets a test disturb that statement.
func eachReadOfTheSources(t *testing.T, kind string, prepare func(*testing.T) *site, test func(s *site, around func(before, after func()))) {
	t.Helper()
	newCopy := copies(t, kind, prepare)
	readsSource := func(s *site, statement engine.Statement) bool {
		return strings.Contains(strings.Join(statement.SQL, ""), s.sources+".logins")
	}
	undisturbed := newCopy(t)
	sent := undisturbed.inject(noFault)
	undisturbed.run(oneAtATime)
	for point := range count(*sent, func(statement engine.Statement) bool { return readsSource(undisturbed, statement) }) {
		t.Run(fmt.Sprint("read ", point+1), func(t *testing.T) {
			t.Parallel()
			s := newCopy(t)
			test(s, func(before, after func()) {
				var mutex sync.Mutex
				reads := 0
				s.engine.Intercept = func(statement engine.Statement, send func() error) error {
					if !readsSource(s, statement) {
						return send()
					}
					mutex.Lock()
					defer mutex.Unlock()
					reads++
					if reads != point+1 {
						return send()
					}
					before()
					defer after()
					return send()
				}
			})
		})
	}
}

func TestASourceThatIsRebuiltDuringARunIsMadeUpForByTheNext(t *testing.T) {
	on(t, "duckdb + hive iceberg", func(t *testing.T, kind string) {
		for night := 1; night <= 2; night++ {
			prepare := func(t *testing.T) *site { return siteBeforeNight(t, kind, night) }
			direct, names := prepare(t), []string{"person_id_lookup", "enriched_logins", "people"}
			direct.run()
			want := direct.latest(direct.clock, names...)
			eachReadOfTheSources(t, kind, prepare, func(s *site, around func(before, after func())) {
				loader := *s
				loader.open()
				around(func() { loader.put("logins", []string{"email", "device"}, nil) }, func() { loader.night(night) })
				s.run(oneAtATime, func(o *run.Options) { o.MaxSourceDrop = new(100.0) })
				s.engine.Intercept = nil
				must(s.t, loader.engine.Close())
				same(s.t, "mode", "incremental", s.run().Mode)
				same(s.t, "tables", want, s.latest(s.clock, names...))
			})
		}
	})
}

func TestASourceThatIsRebuiltDuringARunBringsNobodyBack(t *testing.T) {
	prepare := func(t *testing.T) *site {
		s := siteBeforeNight(t, "duckdb", 2)
		s.output("forget", "email=g", "--yes")
		s.clock = s.clock.AddDate(10, 0, 0)
		return s
	}
	eachReadOfTheSources(t, "duckdb", prepare, func(s *site, around func(before, after func())) {
		loader := *s
		loader.open()
		around(func() { loader.put("logins", []string{"email", "device"}, nil) }, func() { loader.night(2) })
		s.run(oneAtATime, func(o *run.Options) { o.MaxSourceDrop = new(100.0) })
		s.engine.Intercept = nil
		must(s.t, loader.engine.Close())
		same(s.t, "her rows", "0", s.value("SELECT count(*) FROM {out}.enriched_logins WHERE email = 'g'"))
	})
}

func TestAnEditOfAnyTypeIsSeenAndAQuietNightReadsNothingAgain(t *testing.T) {
	on(t, "duckdb hive + iceberg", func(t *testing.T, kind string) {
		s := newLoginsSite(t, engineURL(t, kind))
		// Each column's value before and after its edit.
		edits := [][2]string{
			{"1.5e0", "1.50000001e0"}, {"CAST(NULL AS VARCHAR)", "CAST('' AS VARCHAR)"}, {"ARRAY[ARRAY[1], ARRAY[2]]", "ARRAY[ARRAY[1, 2]]"},
			{"ARRAY[from_hex('00')]", "ARRAY[from_hex('01')]"}, {"MAP(ARRAY[DATE '2020-01-01'], ARRAY[1])", "MAP(ARRAY[DATE '2020-01-02'], ARRAY[1])"},
			{"CAST(ROW(from_hex('00'), 1) AS ROW(a VARBINARY, b INTEGER))", "CAST(ROW(from_hex('00'), 2) AS ROW(a VARBINARY, b INTEGER))"},
			{"TIMESTAMP '2020-01-01 00:00:00.001'", "TIMESTAMP '2020-01-01 00:00:00.002'"}, {"CAST(1.10 AS DECIMAL(5, 2))", "CAST(1.11 AS DECIMAL(5, 2))"},
		}
		// Row n has the edit of column n, if any. The last columns are only there to make the table wide.
		put := func(isEdited bool) {
			var rows []string
			for n := range edits {
				cells := []string{fmt.Sprintf(`CAST(%d AS BIGINT) AS "time", CAST('e%[1]d' AS VARCHAR) AS email, CAST('d%[1]d' AS VARCHAR) AS device`, n*aDay)}
				for column, edit := range edits {
					cells = append(cells, fmt.Sprint(edit[count([]int{n}, func(n int) bool { return isEdited && n == column })], " AS c", column))
				}
				rows = append(rows, "SELECT "+strings.Join(cells, ", "))
			}
			var wide []string
			for n := range 260 {
				wide = append(wide, fmt.Sprint("0 AS wide_", n))
			}
			s.exec("DROP TABLE {src}.logins", fmt.Sprintf("CREATE TABLE {src}.logins AS SELECT *, %s FROM (%s) AS t", strings.Join(wide, ", "), strings.Join(rows, " UNION ALL ")))
		}
		rereadValues := func() string {
			same(t, "mode", "incremental", s.run().Mode)
			return s.value(fmt.Sprint("SELECT CAST(count(*) AS VARCHAR) FROM {out}.person_id_lookup WHERE id_key_type = 1 AND id_last_processed_at = ", s.clock.Add(-aRunsTime).Unix()))
		}
		put(false)
		s.run()
		same(t, "emails that a quiet night read again", "0", rereadValues())
		put(true)
		same(t, "emails of edited rows", fmt.Sprint(len(edits)), rereadValues())
		if isEmbedded(kind) || everything {
			same(t, "emails that the next quiet night read again", "0", rereadValues())
			s.exec(`INSERT INTO {src}.logins ("time", email) VALUES (1000000, 'new')`)
			same(t, "emails of new rows", "1", rereadValues())
		}
	})
}

func TestAScriptFailsIfAFileChangesWhileItRuns(t *testing.T) {
	s := newLoginsSite(t, engineURL(t, "duckdb"))
	file := filepath.Join(filepath.Dir(s.path), "logins.csv")
	must(t, os.WriteFile(file, []byte("time,email,device\n1,a,d1\n"), 0o600))
	script := s.output("compile")
	s.engine.Intercept = func(statement engine.Statement, send func() error) error {
		if strings.Contains(statement.SQL[0], "logins: every row") {
			must(t, os.WriteFile(file, []byte("time,email,device\n1,a,d1\n1,b,d2\n"), 0o600))
		}
		return send()
	}
	contains(t, s.send(script), "a file of table logins has changed")
	s.engine.Intercept = nil
	must(t, s.send(script))
}
