package runner_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/runner"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type endedTasks struct {
	mutex sync.Mutex
	names []string
}

func (e *endedTasks) Observe(event runner.Event) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if event.Kind == runner.TaskEnded {
		e.names = append(e.names, event.Task)
	}
}

// shop opens an engine, and loads a copy of the example.
func shop(t *testing.T) (e *runner.Engine, config *compiler.Config, dir string) {
	t.Helper()
	dir = t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../examples/shop")))
	config, err := compiler.Load(filepath.Join(dir, "unify.yml"), compiler.LoadOptions{})
	must(t, err)
	e, err = runner.Open(t.Context(), "duckdb::memory:", runner.Connection{})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return e, config, dir
}

func TestACompiledPlanRunsOnlyWhileItFitsTheSources(t *testing.T) {
	e, config, dir := shop(t)
	sources, err := e.Sources(t.Context(), config, "")
	must(t, err)
	full, err := config.Compile(compiler.Options{Sources: sources, Schema: "reviewed", Classic: true})
	must(t, err)
	incremental, err := config.Compile(compiler.Options{Sources: sources, Schema: "reviewed", Incremental: true})
	must(t, err)

	if _, err := e.RunPlan(t.Context(), incremental, runner.Options{}); !errors.Is(err, runner.ErrUnexpectedSQL) {
		t.Fatalf("an incremental plan without an earlier run gave %v", err)
	}
	for _, plan := range []*compiler.Plan{full, incremental, full} {
		var ended endedTasks
		summary, err := e.RunPlan(t.Context(), plan, runner.Options{Observer: &ended})
		must(t, err)
		if (summary.Mode == "incremental") != plan.Options().Incremental || summary.IDs["person_id"].Count != 30 || !slices.Contains(ended.names, "publish") {
			t.Fatalf("got %+v after the tasks %v", summary, ended.names)
		}
	}
	must(t, os.WriteFile(filepath.Join(dir, "visits.csv"), []byte("time,cookie,page,referrer\n1,c,/,\n"), 0o600))
	if _, err := e.RunPlan(t.Context(), full, runner.Options{}); !errors.Is(err, runner.ErrUnexpectedSQL) {
		t.Fatalf("a plan for other columns gave %v", err)
	}
}

func TestFailuresCanBeToldApart(t *testing.T) {
	e, config, dir := shop(t)
	summary, err := e.Run(t.Context(), config, runner.Options{MaxGroupSize: 2})
	failure, _ := errors.AsType[*runner.Error](err)
	if summary != nil || !errors.Is(err, runner.ErrGuard) || compiler.IsConfigError(err) || runner.IsLocked(err) || runner.IsTransient(err) {
		t.Fatalf("a guard gave %v", err)
	}
	if failure.Task != "guards" || failure.Summary.Published || failure.Summary.IDs["person_id"].LargestGroup != 5 {
		t.Fatalf("the failure is %+v, with %+v", *failure, failure.Summary)
	}
	_, err = e.Run(t.Context(), config, runner.Options{})
	must(t, err)

	must(t, os.WriteFile(filepath.Join(dir, "orders.csv"), []byte("ordered_at,member_no,email,name,total\n"), 0o600))
	if _, err := e.Run(t.Context(), config, runner.Options{MaxSourceDrop: new(90.0)}); !errors.Is(err, runner.ErrGuard) {
		t.Fatalf("losing all orders gave %v", err)
	}
	must(t, os.Remove(filepath.Join(dir, "orders.csv")))
	if _, err := e.Run(t.Context(), config, runner.Options{}); !compiler.IsConfigError(err) || errors.Is(err, runner.ErrGuard) {
		t.Fatalf("a missing source gave %v", err)
	}
}
