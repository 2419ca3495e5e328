// Package runner executes a config on Trino, Presto or embedded DuckDB, as `idunify run` does.
package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/discover"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/script"
	"github.com/idunify/idunify/internal/sqlfiles"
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
	// TokenFile holds a token that another program renews.
	TokenFile string
	// Role is NAME, or CATALOG=NAME for a catalog's own role.
	Role, RoutingGroup string
	ClientTags         []string
	ExtraCredentials   map[string]string
}

// Open connects to duckdb:FILE, trino://user@host:port/catalog or presto://user@host:port/catalog.
func Open(ctx context.Context, url string, c Connection) (*Engine, error) {
	e, err := engine.Open(ctx, url, engine.Options{
		Password: c.Password, Token: c.Token, CAFile: c.CAFile, ClientCert: c.ClientCert, ClientKey: c.ClientKey, Session: c.Session, MemoryLimit: c.MemoryLimit,
		TokenFile: c.TokenFile, Role: c.Role, RoutingGroup: c.RoutingGroup, ClientTags: c.ClientTags, ExtraCredentials: c.ExtraCredentials,
	})
	if err != nil {
		return nil, err
	}
	return &Engine{e}, nil
}

// Close ends the connection.
func (e *Engine) Close() error { return e.engine.Close() }

// Sources looks up a config's tables, so that compiler.Options can compile for their real column types.
// It also reads who is forgotten in the config's own output schema.
// On DuckDB, dataDir is the folder of the source files, or "" for the config's.
func (e *Engine) Sources(ctx context.Context, c *compiler.Config, dataDir string) (*compiler.Sources, error) {
	u := config.Unseal((*config.Sealed)(c))
	found, err := discover.Sources(ctx, e.engine, u, cmp.Or(dataDir, filepath.Dir(u.Path)))
	if err != nil {
		return nil, err
	}
	site, err := found.Site(ctx, e.engine, u, u.Schema())
	if err != nil {
		return nil, err
	}
	return (*compiler.Sources)(script.Seal(site)), nil
}

// Options are those of `idunify run`. The zero value gives its defaults.
type Options struct {
	Schema string
	// Data is the folder of the source files, for DuckDB.
	Data                string
	Now                 time.Time
	FullRefresh, DryRun bool
	// MaxGroupSize is how many key values a group may have, or 0 for the guard's default.
	MaxGroupSize int64
	// MaxChanged is the percentage of the previous ids that may change, or nil for the guard's default.
	MaxChanged *float64
	// MaxSourceDrop is the percentage of its rows that a table may have lost, or nil for the guard's default.
	MaxSourceDrop *float64
	// KeepPrevious keeps what the run replaces, for `idunify rollback`.
	KeepPrevious bool
	// Prune drops the outputs that the config no longer makes.
	Prune    bool
	Observer Observer
	// Publish is "tables" or "views", or "" for what suits the catalog.
	Publish string
	// Location is where a new output schema's files go.
	Location string
	// ForgottenFrom is the schema whose record of erased people a new schema takes over, or "none".
	ForgottenFrom string
}

// Run plans the config for the engine's own column types, builds its tables and publishes them.
// Cancelling the context ends the running queries and frees the lock. Its error is an *Error.
func (e *Engine) Run(ctx context.Context, c *compiler.Config, options Options) (*Summary, error) {
	u := config.Unseal((*config.Sealed)(c))
	return outcome(run.Run(ctx, e.engine, u, options.inFull(u)))
}

// RunPlan is like Run, but sends only the statements of a plan that was compiled with Sources.
// It fails with ErrUnexpectedSQL if the columns have changed since, or if the plan is incremental and the run has to be full.
// The plan's schema counts, its clock if it has one, and its guards' limits where the options set none.
func (e *Engine) RunPlan(ctx context.Context, plan *compiler.Plan, options Options) (*Summary, error) {
	u, compiled := config.Unseal((*config.Sealed)(plan.Config())), plan.Options()
	all := options.inFull(u)
	all.Schema, all.Now = compiled.Schema, cmp.Or(compiled.Now, all.Now)
	all.Buckets, all.Classic, all.AppendOnly = cmp.Or(compiled.Buckets, all.Buckets), compiled.Classic, compiled.AppendOnly
	all.Publish = publish.Form(compiled.Publish)
	all.MaxGroupSize = cmp.Or(all.MaxGroupSize, int(compiled.MaxGroupSize))
	all.MaxChanged, all.MaxSourceDrop = cmp.Or(all.MaxChanged, compiled.MaxChanged), cmp.Or(all.MaxSourceDrop, compiled.MaxSourceDrop)
	all.ForgottenFrom = cmp.Or(all.ForgottenFrom, compiled.ForgottenFrom)
	approved := &sqlfiles.Folder{Path: "the plan", Files: plan.Files()}
	if compiled.Incremental {
		all.ExpectIncremental, all.FullRefreshDays = approved, 0
	} else {
		all.Expect, all.FullRefresh = approved, true
	}
	return outcome(run.Run(ctx, e.engine, u, all))
}

func (o Options) inFull(u *config.Unification) run.Options {
	all := run.Defaults()
	all.Schema, all.Data, all.Now, all.Prune = o.Schema, o.Data, o.Now, o.Prune
	all.DryRun, all.MaxGroupSize, all.MaxChanged = o.DryRun, int(o.MaxGroupSize), o.MaxChanged
	all.FullRefresh, all.Skip, all.KeepDebugTables = o.FullRefresh || u.Workflow.FullRefresh, u.Workflow.Skip, u.Workflow.KeepDebugTables
	all.MaxSourceDrop, all.KeepPrevious = o.MaxSourceDrop, o.KeepPrevious
	all.Publish, all.Location, all.ForgottenFrom = publish.Form(o.Publish), o.Location, o.ForgottenFrom
	if o.Observer != nil {
		all.Observe = func(event run.Event) {
			o.Observer.Observe(Event{EventKind(event.Kind), event.Task, event.Percent, event.Took, event.Text})
		}
	}
	return all
}
