package transfer

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/idunify/idunify/internal/engine"
)

// WasExportedTo reports whether a file starts with the table's first column, as an export of it does. A master's is its id.
func (t Table) WasExportedTo(ctx context.Context, path, format string) bool {
	first := t.Columns[0].Name
	if format == "parquet" {
		name, err := engine.Value[string](ctx, t.Engine, engine.SQL(t.Engine.SQL.Render("first parquet column", path)))
		return err == nil && name == first
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 1024))
	start := first + ","
	if format == "jsonl" {
		start = `{"` + first + `":`
	}
	return err == nil && (len(head) == 0 || strings.HasPrefix(strings.TrimPrefix(string(head), "\ufeff"), start))
}
