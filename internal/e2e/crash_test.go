package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/run"
)

var errStopped = errors.New("the process is gone")

func oneAtATime(o *run.Options) { o.Parallel = 1 }

// fault decides what happens to statement number n, from 1.
type fault func(n int, send func() error) error

// inject returns the statements that have been sent so far.
func (s *site) inject(f fault) *[]engine.Statement {
	var mutex sync.Mutex
	var sent []engine.Statement
	s.engine.Intercept = func(statement engine.Statement, send func() error) error {
		mutex.Lock()
		sent = append(sent, statement)
		n := len(sent)
		mutex.Unlock()
		return f(n, send)
	}
	return &sent
}

func noFault(_ int, send func() error) error { return send() }

func stopAfter(at int) fault {
	return func(n int, send func() error) error {
		if n > at {
			return errStopped
		}
		return send()
	}
}

func twice(at int) fault {
	return func(n int, send func() error) error {
		if n == at {
			_ = send() // the client sees only the second reply
		}
		return send()
	}
}

func lostReply(at int) fault {
	return func(n int, send func() error) error {
		if err := send(); n != at {
			return err
		}
		return &engine.Error{Message: "lost the connection", Transient: true}
	}
}

var faults = map[string]func(at int) fault{"stop": stopAfter, "twice": twice, "lost reply": lostReply}

// copies returns a function that makes sites as prepare does. On DuckDB it prepares one, and copies its file.
func copies(t *testing.T, kind string, prepare func(*testing.T) *site) func(*testing.T) *site {
	t.Helper()
	if !isEmbedded(kind) {
		return prepare
	}
	original := prepare(t)
	must(t, original.engine.Close())
	stored := readFile(t, strings.TrimPrefix(original.url, "duckdb:"))
	original.open()
	return func(t *testing.T) *site {
		t.Helper()
		s := *original
		s.t, s.url = t, engineURL(t, kind)
		must(t, os.WriteFile(strings.TrimPrefix(s.url, "duckdb:"), []byte(stored), 0o600))
		s.open()
		t.Cleanup(func() { must(t, s.engine.Close()) })
		return &s
	}
}

func siteBeforeNight(t *testing.T, kind string, night int) *site {
	t.Helper()
	s := newLoginsSite(t, engineURL(t, kind))
	if night == 2 {
		s.run()
		s.night(2)
	}
	return s
}

// faultPoints are the statements to disturb: those of publishing, and the others or a sample of them.
// Outside `make test-all`, only DuckDB gets more than one.
func faultPoints(kind, fault string, sent []engine.Statement, isQuick bool) []int {
	var publishing, others []int
	for i, statement := range sent {
		if statement.Task == "publish" {
			publishing = append(publishing, i+1)
		} else {
			others = append(others, i+1)
		}
	}
	random := rand.New(rand.NewPCG(uint64(len(fault)), uint64(len(sent))))
	sample := func(points []int, n int) []int {
		return each(random.Perm(len(points))[:min(n, len(points))], func(i int) int { return points[i] })
	}
	switch {
	case isQuick && !everything:
		return sample(publishing, 2)
	case isEmbedded(kind) && everything:
		return slices.Concat(publishing, others)
	case !everything && isEmbedded(kind) && kind != "duckdb" && (fault != "stop" || kind != stepwise):
		return sample(publishing, 4)
	case isEmbedded(kind), everything && kind == "hive" && presto == "" && fault != "lost reply":
		return slices.Concat(publishing, sample(others, 2))
	case everything || fault == "stop":
		return sample(publishing, 1)
	}
	return nil
}

// eachFault runs a site once undisturbed, and then a copy of it for each fault at each point.
// The check gets the disturbed run's outcome, and must leave the undisturbed run's tables.
func eachFault(t *testing.T, kind string, prepare func(*testing.T) *site, check afterFault) {
	t.Helper()
	eachFaultOf(t, kind, prepare, func(s *site) (*run.Summary, error) { return s.try(oneAtATime) }, check)
}

type afterFault func(s *site, fault string, summary *run.Summary, err error, want tables)

// eachFaultOf is like eachFault, for any command.
func eachFaultOf(t *testing.T, kind string, prepare func(*testing.T) *site, command func(*site) (*run.Summary, error), check afterFault) {
	t.Helper()
	newCopy := copies(t, kind, prepare)
	undisturbed := newCopy(t)
	sent := undisturbed.inject(noFault)
	_, err := command(undisturbed)
	must(t, err)
	undisturbed.engine.Intercept = nil
	want := undisturbed.everything()
	for name, faultAt := range faults {
		for _, point := range faultPoints(kind, name, *sent, undisturbed.samplesFaults) {
			t.Run(fmt.Sprintf("%s at %d", name, point), func(t *testing.T) {
				t.Parallel()
				s := newCopy(t)
				s.inject(faultAt(point))
				summary, err := command(s)
				s.engine.Intercept = nil
				check(s, name, summary, err, want)
				want, got := maps.Clone(want), s.everything()
				for name := range want {
					if s.ignores != nil && s.ignores(name) {
						got[name] = want[name]
					}
				}
				same(t, "tables", want, got)
			})
		}
	}
}

// runAgainIfNeeded lets only a run that was stopped, or whose statement ran twice, leave work to the next.
func runAgainIfNeeded(s *site, fault string, summary *run.Summary, err error, want tables) {
	s.t.Helper()
	// A run that published and cleaned up is complete, and another would rightly add its own stats.
	if summary.Published && slices.Equal(s.tableNames(), slices.Sorted(maps.Keys(want))) {
		return
	}
	if fault == "lost reply" {
		s.t.Fatalf("one run did not get over a lost reply: %v", err)
	}
	s.t.Log("the disturbed run ended with:", err)
	s.run()
}

func TestAFaultAtAnyStatementLeavesNoTrace(t *testing.T) {
	on(t, "duckdb stepwise copying viewing hive + iceberg memory", func(t *testing.T, kind string) {
		for night := 1; night <= 2; night++ {
			if night == 1 && kind != stepwise && !everything {
				continue
			}
			t.Run(fmt.Sprint("night ", night), func(t *testing.T) {
				eachFault(t, kind, func(t *testing.T) *site { return siteBeforeNight(t, kind, night) }, runAgainIfNeeded)
			})
		}
	})
}

func TestAPublishingRenameMayRunTwiceButMustRun(t *testing.T) {
	on(t, "stepwise hive + iceberg memory", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		onRenames := func(do func(sql string, send func() error) error) {
			s.engine.Intercept = func(statement engine.Statement, send func() error) error {
				if sql := statement.SQL[0]; strings.HasSuffix(statement.Tag, "/publish") && strings.Contains(sql, " RENAME TO ") {
					return do(sql, send)
				}
				return send()
			}
		}
		onRenames(func(_ string, send func() error) error {
			_ = send() // the client sees only the second reply
			return send()
		})
		same(t, "published", true, s.run().Published)
		same(t, "scratch tables", "", strings.Join(slices.DeleteFunc(s.tableNames(), func(name string) bool {
			return !strings.HasPrefix(name, "idunify_tmp_")
		}), " "))

		onRenames(func(sql string, send func() error) error {
			if strings.Contains(sql, layout.StateTable) {
				return &engine.Error{Message: "PERMISSION_DENIED"}
			}
			return send()
		})
		_, err := s.try()
		contains(t, err, "PERMISSION_DENIED", "The run is committed")
	})
}

func TestTransientFailuresAreRetriedAndOthersAreNot(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 2)
	before := s.everything()
	failures := 0
	fail := func(times int, failure *engine.Error) {
		failures = 0
		s.engine.Intercept = func(statement engine.Statement, send func() error) error {
			if strings.HasSuffix(statement.Tag, "enrich.logins") && strings.Contains(statement.SQL[0], "CREATE") && failures < times {
				failures++
				return failure
			}
			return send()
		}
	}
	fail(9, &engine.Error{Message: "PERMISSION_DENIED", QueryID: "q1"})
	summary, err := s.try()
	contains(t, err, "task enrich.logins failed: PERMISSION_DENIED (query q1)")
	same(t, "tries and task", []any{1, "enrich.logins"}, []any{failures, summary.FailedTask})

	fail(9, &engine.Error{Message: "REMOTE_HOST_GONE", Transient: true})
	_, err = s.try()
	contains(t, err, "REMOTE_HOST_GONE")
	same(t, "tries", 4, failures)
	same(t, "tables after failed runs", before, s.everything())

	fail(3, &engine.Error{Message: "REMOTE_HOST_GONE", Transient: true})
	same(t, "warnings", 3, len(s.run().Warnings))
}

func TestTheNextRunUndoesKillDashNine(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		undisturbed := siteBeforeNight(t, kind, 2)
		undisturbed.run()
		for _, after := range []string{"canonicalize", "extract_and_merge", "result_key_stats"}[:min(3, tries(kind, 3, 2))] {
			s := siteBeforeNight(t, kind, 2)
			must(t, s.engine.Close())
			process := s.process("--now", fmt.Sprint(s.clock.Unix()), "--parallel", "1")
			progress, err := process.StderrPipe()
			must(t, errors.Join(err, process.Start()))
			for lines := bufio.NewScanner(progress); lines.Scan() && !strings.Contains(lines.Text(), after); {
				t.Log(lines.Text())
			}
			must(t, process.Process.Kill())
			contains(t, process.Wait(), "killed")
			s.open()
			if s.value("SELECT count(*) FROM {out}.idunify_state WHERE kind = 'run'") == "1" {
				s.run()
			}
			same(t, "tables after a kill after "+after, undisturbed.everything(), s.everything())
		}
	})
}
