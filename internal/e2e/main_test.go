package e2e

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/idunify/idunify/internal/cli"
	"github.com/idunify/idunify/internal/testserver"
)

var (
	// everything is set by `make test-all`.
	everything = os.Getenv("IDUNIFY_TEST_ALL") != ""
	// onlyServers is set by `make test-trino`. Without it or everything, the tests need no server.
	onlyServers = os.Getenv("IDUNIFY_TEST_SERVERS") != ""
	// presto is set by scripts/with-presto, where it stands in for Trino in all tests.
	presto = os.Getenv("IDUNIFY_TEST_PRESTO")

	started                 []*testserver.Server
	sharedTrino, sharedLake = once(testserver.Trino), once(testserver.Lake)
)

// once starts a server when a test first needs it. Tests that do so don't run in parallel with each other.
func once(start func(context.Context) (*testserver.Server, error)) func() (*testserver.Server, error) {
	return sync.OnceValues(func() (*testserver.Server, error) {
		server, err := start(context.Background())
		if err == nil {
			started = append(started, server)
		}
		return server, err
	})
}

func TestMain(m *testing.M) {
	if os.Getenv("IDUNIFY_TEST_AS_MAIN") != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr))
	}
	if url := os.Getenv("IDUNIFY_TEST_HOLD"); url != "" {
		os.Exit(holdFile(url))
	}
	status := m.Run()
	for _, server := range started {
		server.Stop()
	}
	os.Exit(status)
}

func need(t *testing.T, server *testserver.Server, err error) *testserver.Server {
	t.Helper()
	if errors.Is(err, testserver.ErrUnavailable) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	must(t, err)
	return server
}

// ownServer starts a server that the test may harm. That is slow, so it is left to `make test-all`.
func ownServer(t *testing.T, options testserver.Options) *testserver.Server {
	t.Helper()
	if !everything || presto != "" {
		t.Skip("run by `make test-all`")
	}
	server, err := testserver.Start(t.Context(), options)
	t.Cleanup(need(t, server, err).Stop)
	return server
}

// stepwise is a DuckDB without the abilities that servers lack. So it publishes as they do: by a commit, and then moves.
// The kinds copying and viewing can't rename either, and publish tables and views.
const stepwise = "stepwise"

func isEmbedded(kind string) bool {
	return slices.Contains([]string{"duckdb", stepwise, "copying", "viewing"}, kind)
}

// engineURL gives the URL for a kind of DuckDB, for a catalog of the shared server, or for one of the lake as its user etl.
func engineURL(t *testing.T, kind string) string {
	t.Helper()
	switch {
	case isEmbedded(kind) && (presto != "" || onlyServers):
		t.Skip("run by `make test`")
	case isEmbedded(kind):
		return "duckdb:" + filepath.Join(t.TempDir(), kind+".duckdb")
	case kind == "hive" && presto != "":
		return presto + "/hive"
	case presto != "":
		t.Skip("Presto is tested with Hive")
	case !everything && !onlyServers:
		t.Skip("run by `make test-trino`")
	}
	if catalog, isLake := strings.CutPrefix(kind, "lake/"); isLake {
		server, err := sharedLake()
		return strings.Replace(need(t, server, err).URL, "test@", "etl@", 1) + "/" + catalog
	}
	server, err := sharedTrino()
	return need(t, server, err).URL + "/" + kind
}

// on runs a test on each engine of a list. Those after a + are left to `make test-all`.
func on(t *testing.T, engines string, test func(t *testing.T, kind string)) {
	t.Helper()
	always, slow, _ := strings.Cut(engines, "+")
	if everything {
		always += " " + slow
	} else if always == "" {
		t.Skip("run by `make test-all`")
	}
	for kind := range strings.FieldsSeq(always) {
		t.Run(kind, func(t *testing.T) {
			engineURL(t, kind)
			test(t, kind)
		})
	}
}

// tries is how many seeds or fault points an engine gets.
func tries(kind string, onDuckDB, onServer int) int {
	switch {
	case !isEmbedded(kind):
		return onServer
	case everything:
		return 5 * onDuckDB
	}
	return onDuckDB
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
