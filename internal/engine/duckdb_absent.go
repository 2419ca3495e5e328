//go:build !cgo

package engine

import (
	"context"

	"github.com/idunify/idunify/internal/diag"
)

// HasDuckDB says whether this build embeds DuckDB.
const HasDuckDB = false

func openDuckDB(context.Context, string, Options) (*Engine, error) {
	return nil, diag.Errorf("this static build has no DuckDB, which also reads the source files for --data and load; " +
		"use the idunify-duckdb build, or build with CGO_ENABLED=1")
}

// RewriteFile is for embedded engines, which this build lacks.
func (e *Engine) RewriteFile(ctx context.Context) error {
	_, err := openDuckDB(ctx, "", Options{})
	return err
}
