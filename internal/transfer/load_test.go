package transfer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
)

const visitsConfig = `name: shop
keys: [{name: email}]
tables: [{database: shop, table: visits, key_columns: [{column: email, key: email}]}]
canonical_ids: [{name: person_id, merge_by_keys: [email]}]
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFileThatChangesFailsTheLoadAndLeavesTheOldTable(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "visits.csv")
	must(t, os.WriteFile(filepath.Join(dir, "unify.yml"), []byte(visitsConfig), 0o600))
	must(t, os.WriteFile(file, []byte("email,time\na@x,1\nb@x,2\n"), 0o600))
	u, err := config.Load(filepath.Join(dir, "unify.yml"), config.Options{})
	must(t, err)
	duckDB, err := engine.Open(t.Context(), "duckdb::memory:", engine.Options{})
	must(t, err)
	defer duckDB.Close()
	loader := Loader{Files: duckDB, Target: duckDB, Dir: dir, Replace: true, Done: func(string, int64) {}}
	must(t, loader.Load(t.Context(), u))

	duckDB.Intercept = func(statement engine.Statement, send func() error) error {
		if strings.HasPrefix(statement.SQL[0], "INSERT") {
			must(t, os.Truncate(file, int64(len("email,time\na@x,1\n"))))
		}
		return send()
	}
	err = loader.Load(t.Context(), u)
	if err == nil || !strings.Contains(err.Error(), "visits.csv changed while") {
		t.Fatalf("got %v", err)
	}
	tables, err := duckDB.Tables(t.Context(), duckDB.Schema("shop"))
	must(t, err)
	rows, err := engine.Value[int](t.Context(), duckDB, engine.SQL("SELECT count(*) FROM shop.visits"))
	must(t, err)
	if len(tables) != 1 || rows != 2 {
		t.Errorf("the schema has %v, and visits has %d rows; want it alone, with 2", tables, rows)
	}
}
