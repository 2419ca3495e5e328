// Package store reads and guards what runs keep in an output schema: the state table, the lock and scratch tables.
package store

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
)

// Store is one output schema.
type Store struct {
	Engine *engine.Engine
	Schema layout.Schema
	// Can starts as what the connector is known to do, and is then what this catalog was seen to do.
	Can dialect.Features
	// RunID is set while a run holds the lock, and tags its statements.
	RunID string
}

// New returns the store of a schema, which need not exist.
func New(e *engine.Engine, schema layout.Schema) Store {
	return Store{Engine: e, Schema: schema, Can: e.Target.Can}
}

// tagPrefix starts the tag of every statement that a run sends while it holds this schema's lock.
func (s Store) tagPrefix() string {
	return fmt.Sprintf("idunify/%s.%s/", url.PathEscape(s.Engine.Catalog), url.PathEscape(s.Schema.Name))
}

// Tag names the run and a task of it.
func (s Store) Tag(task string) string {
	if s.RunID == "" {
		return "idunify"
	}
	return s.tagPrefix() + s.RunID + "/" + task
}

// Statement is SQL that a task sends. Several statements are one transaction.
func (s Store) Statement(task string, sql ...string) engine.Statement {
	return engine.Statement{SQL: sql, Task: task, Tag: s.Tag(task)}
}

// Exec sends statements one after the other, until one fails.
func (s Store) Exec(ctx context.Context, task string, statements ...string) error {
	for _, sql := range statements {
		if err := s.execOne(ctx, s.Statement(task, sql)); err != nil {
			return err
		}
	}
	return nil
}

func (s Store) execOne(ctx context.Context, statement engine.Statement) error {
	if !s.isAwaited(statement.Tag) {
		return s.Engine.Exec(ctx, statement)
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return s.Engine.Exec(context.WithoutCancel(ctx), statement)
}

// isAwaited reports whether a statement with this tag must not be cancelled once it is sent.
func (s Store) isAwaited(tag string) bool {
	task := path.Base(tag)
	return s.Can.AwaitWrites && (task == PublishTask || task == CompactTask)
}

// Count counts a table's rows.
func (s Store) Count(ctx context.Context, task, table string) (int64, error) {
	return engine.Value[int64](ctx, s.Engine, s.Statement(task, s.Engine.SQL.Render("count", s.Schema.Table(table))))
}

// EndQueries ends what is still running of one of this run's tasks, or with "" of all of them.
func (s Store) EndQueries(ctx context.Context, task string) error {
	_, err := s.Engine.EndQueries(ctx, s.Tag(task), func(tag string) bool { return task != "" && tag != s.Tag(task) }, s.isAwaited)
	return err
}

// EndOthersQueries ends what other runs left running in this schema, and reports whether there was any.
func (s Store) EndOthersQueries(ctx context.Context) (bool, error) {
	isOwn := func(tag string) bool { return strings.HasPrefix(tag, s.Tag("")) }
	return s.Engine.EndQueries(ctx, s.tagPrefix(), isOwn, s.isAwaited)
}

// Publisher writes the statements that put tables in place.
func (s Store) Publisher() publish.Publisher {
	return publish.Publisher{Schema: s.Schema, Can: s.Can, SQL: s.Engine.SQL}
}

// catalogCalls is how many drops and renames run at once. They wait on the metastore, not on the workers.
const catalogCalls = 4

// InCatalog does catalog work for each item, several at once.
func InCatalog[T any](ctx context.Context, s Store, items []T, work func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(catalogCalls)
	if s.Engine.Embedded {
		group.SetLimit(1)
	}
	for _, item := range items {
		group.Go(func() error { return work(ctx, item) })
	}
	return group.Wait()
}
