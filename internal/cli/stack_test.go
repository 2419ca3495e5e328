package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/testserver"
)

// runWithTool runs a script of testdata/stack with a real tool, and its Python, on the path.
func runWithTool(t *testing.T, script string, install func(context.Context) (string, error)) {
	t.Helper()
	if os.Getenv("IDUNIFY_TEST_ALL") == "" {
		t.Skip("run by `make test-all`")
	}
	tool, err := install(t.Context())
	if errors.Is(err, testserver.ErrUnavailable) && os.Getenv("CI") != "true" {
		t.Skip("install micromamba")
	}
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "stack", script)},
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Join(tool, "bin")+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("DO_NOT_TRACK", "1")
			return nil
		},
	})
}

func TestAirflowRunsTheDAG(t *testing.T) { runWithTool(t, "airflow.txtar", testserver.InstallAirflow) }

func TestDBTRunsTheSourcesTests(t *testing.T) { runWithTool(t, "dbt.txtar", testserver.InstallDBT) }

func TestALockedOutRunIsReported(t *testing.T) {
	dir := t.TempDir()
	url, metrics, events := "duckdb:"+filepath.Join(dir, "held.duckdb"), filepath.Join(dir, "run.prom"), filepath.Join(dir, "events.jsonl")
	holder, err := engine.Open(t.Context(), url, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer holder.Close()

	// DuckDB's lock keeps out other processes only.
	run := exec.CommandContext(t.Context(), "idunify", "run", "../../examples/shop/unify.yml", "--engine", url, "--metrics-file", metrics, "--openlineage", events)
	if output, _ := run.CombinedOutput(); run.ProcessState.ExitCode() != exitLocked {
		t.Fatalf("the run was not locked out: %s", output)
	}
	for path, want := range map[string]string{
		metrics: `idunify_run_failure{cause="locked",schema="cdp_unification_shop",unification="shop"} 1`,
		events:  `"message":"another process holds the lock"`,
	} {
		if text, err := os.ReadFile(path); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s: %s %v", path, want, text, err)
		}
	}
}
