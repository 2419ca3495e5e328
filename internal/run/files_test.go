package run

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
)

const visitsConfig = `name: shop
keys: [{name: email}]
tables: [{database: shop, table: visits, key_columns: [{column: email, key: email}]}]
canonical_ids: [{name: person_id, merge_by_keys: [email]}]
`

func TestAFileThatChangesFailsTheRun(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"cut after a row": func(path string) error { return os.Truncate(path, int64(len("email,time\na@x,1\n"))) },
		"cut in a row":    func(path string) error { return os.Truncate(path, int64(len("email,time\na@"))) },
		"removed":         os.Remove,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range map[string]string{"unify.yml": visitsConfig, "visits.csv": "email,time\na@x,1\nb@x,2\n"} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			u, err := config.Load(filepath.Join(dir, "unify.yml"), config.Options{})
			if err != nil {
				t.Fatal(err)
			}
			duckDB, err := engine.Open(t.Context(), "duckdb:"+filepath.Join(dir, "out.duckdb"), engine.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer duckDB.Close()
			changeOnce := sync.OnceValue(func() error { return change(filepath.Join(dir, "visits.csv")) })
			duckDB.Intercept = func(statement engine.Statement, send func() error) error {
				if strings.HasPrefix(statement.Task, "person_id") {
					if err := changeOnce(); err != nil {
						return err
					}
				}
				return send()
			}
			summary, err := Run(t.Context(), duckDB, u, Defaults())
			if err == nil || !strings.Contains(err.Error(), "visits.csv changed while") || summary.Published {
				t.Errorf("got %v, and published is %v", err, summary.Published)
			}
		})
	}
}
