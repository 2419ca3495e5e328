package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/store"
)

// during runs, and calls the function once, when a task starts.
func (s *site) during(task string, meanwhile func()) error {
	var once sync.Once
	_, err := s.try(func(o *run.Options) {
		o.Observe = func(event run.Event) {
			if strings.Contains(event.Task, task) {
				once.Do(meanwhile)
			}
		}
	})
	return err
}

func TestOneOfTwoRunsStartedTogetherExitsThree(t *testing.T) {
	on(t, "duckdb hive + iceberg memory", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		if kind == "duckdb" {
			// Enough work that the first run can't end before the second has started.
			s.exec("INSERT INTO {src}.visits SELECT 1, CAST(i AS VARCHAR) FROM range(300000) AS t (i)")
		}
		must(t, s.engine.Close())
		processes, messages := []*exec.Cmd{s.process(), s.process()}, make([]bytes.Buffer, 2)
		for i, process := range processes {
			process.Stderr = &messages[i]
			must(t, process.Start())
		}
		var statuses []int
		for _, process := range processes {
			_ = process.Wait() // its status is checked below
			statuses = append(statuses, process.ProcessState.ExitCode())
		}
		s.open()
		same(t, fmt.Sprint("exit statuses after ", &messages[0], &messages[1]), []int{0, 3}, slices.Sorted(slices.Values(statuses)))
		contains(t, &messages[slices.Index(statuses, 3)], "another run holds the lock", fmt.Sprint(processes[slices.Index(statuses, 0)].Process.Pid))
		same(t, "runs", "1", s.value("SELECT count(*) FROM {out}.idunify_state WHERE kind = 'run'"))
		same(t, "tables", slices.Sorted(slices.Values(append(s.config.Outputs(), "idunify_state"))), s.tableNames())
	})
}

func TestTwoRunsOfOneProcessAreKeptApartOnDuckDB(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 1)
	var second error
	must(t, s.during("extract", func() { _, second = s.try() }))
	contains(t, second, "another run holds the lock")
}

func TestALockOfAnotherHostIsTakenOverOnlyAfterItsTimeout(t *testing.T) {
	on(t, "+ hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		lock := fmt.Sprintf(`CREATE TABLE {out}.idunify_lock_1 (beat_at BIGINT) COMMENT '{"run":"0123456789ab","user":"eve","host":"far","pid":1,"since":%d}'`, time.Now().Unix()-120)
		s.exec("CREATE SCHEMA {out}", lock)
		_, stderr, status := s.command("run")
		same(t, "status", 3, status)
		contains(t, stderr, "eve on far")
		contains(t, s.output("status"), "held by run 0123456789ab of eve")
		contains(t, s.output("unlock"), "Removed the lock of run 0123456789ab")
		same(t, "tables", nil, s.tableNames())

		s.exec(lock)
		contains(t, s.run(func(o *run.Options) { o.LockTimeout = time.Minute }).Warnings, "took over the lock", "eve on far")
		contains(t, s.output("unlock"), "There is no lock")
	})
}

func TestARunThatLostItsLockPublishesNothing(t *testing.T) {
	on(t, "+ hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		var unlockErr error
		err := s.during("record_state", func() {
			_, unlockErr = store.New(s.engine, run.OutputSchema(s.engine, s.config, s.schema)).Unlock(t.Context())
		})
		must(t, unlockErr)
		contains(t, err, "lost its lock")
		same(t, "tables", nil, s.tableNames())
	})
}

// fromEndlessRows is the FROM and WHERE of a query that outlasts any test. Its columns are the numbers a, b and c.
func fromEndlessRows(kind string) string {
	numbers := "range(10000) AS x (a), range(10000) AS y (b), range(10000) AS z (c)"
	if kind != "duckdb" {
		numbers = "UNNEST(sequence(1, 9999)) AS x (a) CROSS JOIN UNNEST(sequence(1, 9999)) AS y (b) CROSS JOIN UNNEST(sequence(1, 9999)) AS z (c)"
	}
	return "FROM " + numbers + " WHERE (a * b + c) % 1000003 = 7"
}

func TestAnInterruptCancelsTheQueryAndFreesTheLock(t *testing.T) {
	on(t, "duckdb hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		s.exec("DROP TABLE {src}.visits", `CREATE VIEW {src}.visits AS SELECT CAST(a AS BIGINT) AS "time", 'd' AS device `+fromEndlessRows(kind))
		const running = "SELECT count(*) FROM system.runtime.queries WHERE state = 'RUNNING' AND source LIKE '%{out}%water_mark'"
		must(t, s.engine.Close())
		process := s.process()
		progress, err := process.StderrPipe()
		must(t, errors.Join(err, process.Start()))
		_, err = progress.Read(make([]byte, 1)) // the first task has ended
		must(t, err)
		if kind != "duckdb" {
			s.open()
			for s.value(running) == "0" {
				time.Sleep(100 * time.Millisecond)
			}
		}
		must(t, process.Process.Signal(os.Interrupt))
		contains(t, process.Wait(), "exit status 1")
		s.open()
		if kind != "duckdb" {
			same(t, "queries that still run", "0", s.value(running))
		}
		same(t, "tables", nil, s.tableNames())
	})
}
