package engine

import (
	"context"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
)

// memoryLimit is DuckDB's present limit, in bytes.
func (e *Engine) memoryLimit(ctx context.Context) (uint64, error) {
	setting, err := Value[string](ctx, e, SQL(e.SQL.Render("current memory limit", nil)))
	if err != nil {
		return 0, err
	}
	limit, notASize := humanize.ParseBytes(setting)
	if notASize != nil {
		limit = math.MaxInt64 // there is none
	}
	return limit, nil
}

// SparingMemory does some work that needs memory of its own. Meanwhile an embedded engine gives that much of its limit up, but at most half.
func (e *Engine) SparingMemory(ctx context.Context, bytes uint64, work func() error) error {
	if !e.Embedded {
		return work()
	}
	limit, err := e.memoryLimit(ctx)
	if err != nil {
		return err
	}
	setLimit := func(bytes uint64) error {
		return e.Exec(ctx, SQL(e.SQL.Render("memory limit", fmt.Sprint(bytes, "B"))))
	}
	if err := setLimit(limit - min(bytes, limit/2)); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return setLimit(limit)
}
