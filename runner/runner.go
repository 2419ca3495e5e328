// Package runner executes a config on Trino, Presto or embedded DuckDB, as `idunify run` does.
package runner

import (
	"context"
	"errors"
	"time"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
)

// Engine is an open connection.
type Engine struct{ engine *engine.Engine }

// Connection is what the URL doesn't say. With a secret or a TLS file, the connection is HTTPS.
type Connection struct {
	Password, Token               string
	CAFile, ClientCert, ClientKey string
	Session                       map[string]string
	// MemoryLimit is the size, such as 4GB, past which DuckDB spills to disk.
	MemoryLimit string
}

// Open connects to duckdb:FILE, trino://user@host:port/catalog or presto://user@host:port/catalog.
func Open(ctx context.Context, url string, c Connection) (*Engine, error) {
	e, err := engine.Open(ctx, url, engine.Options{
		Password: c.Password, Token: c.Token, CAFile: c.CAFile, ClientCert: c.ClientCert, ClientKey: c.ClientKey, Session: c.Session, MemoryLimit: c.MemoryLimit,
	})
	if err != nil {
		return nil, err
	}
	return &Engine{e}, nil
}

// Close ends the connection.
func (e *Engine) Close() error { return e.engine.Close() }

// IsLocked reports whether Open or Run failed because another run holds the lock.
func IsLocked(err error) bool {
	_, locked := errors.AsType[*engine.BusyError](err)
	return locked
}

// Options are those of `idunify run`. The zero value gives its defaults.
type Options struct {
	Schema string
	// Data is the folder of the source files, for DuckDB.
	Data                string
	Now                 time.Time
	FullRefresh, DryRun bool
	MaxGroupSize        int64
}

// Summary is what a run found.
type Summary struct {
	// Mode is "full" or "incremental", and Reason says why.
	Mode, Reason string
	Warnings     []string
	IDs          map[string]ID
}

// ID is what a run found for one id.
type ID struct {
	Count, KeyValues int64
	Loops            int
}

// Run plans the config for the engine's own column types, builds its tables and publishes them.
// Cancelling the context ends the running queries and frees the lock.
func (e *Engine) Run(ctx context.Context, c *compiler.Config, options Options) (*Summary, error) {
	u, all := config.Unseal((*config.Sealed)(c)), run.Defaults()
	all.Schema, all.Data, all.Now, all.DryRun, all.MaxGroupSize = options.Schema, options.Data, options.Now, options.DryRun, options.MaxGroupSize
	all.FullRefresh, all.Skip, all.KeepDebugTables = options.FullRefresh || u.Workflow.FullRefresh, u.Workflow.Skip, u.Workflow.KeepDebugTables
	done, err := run.Run(ctx, e.engine, u, all)
	if err != nil {
		return nil, err
	}
	summary := &Summary{Mode: done.Mode, Reason: done.Reason, Warnings: done.Warnings, IDs: map[string]ID{}}
	for name, id := range done.IDs {
		summary.IDs[name] = ID{id.Count, id.KeyValues, id.Loops}
	}
	return summary, nil
}
