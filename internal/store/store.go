// Package store reads and guards what runs keep in an output schema: the state table, the lock and scratch tables.
package store

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
)

// Store is one output schema.
type Store struct {
	Engine *engine.Engine
	Schema layout.Schema
	// RunID is set while a run holds the lock, and tags its statements.
	RunID string
}

// TagPrefix starts the tag of every statement that a run sends while it holds this schema's lock.
func (s Store) TagPrefix() string {
	return fmt.Sprintf("idunify/%s.%s/", url.PathEscape(s.Engine.Catalog), url.PathEscape(s.Schema.Name))
}

// Tag names the run and a task of it.
func (s Store) Tag(task string) string {
	if s.RunID == "" {
		return "idunify"
	}
	return s.TagPrefix() + s.RunID + "/" + task
}

// Statement is SQL that a task sends. Several statements are one transaction.
func (s Store) Statement(task string, sql ...string) engine.Statement {
	return engine.Statement{SQL: sql, Task: task, Tag: s.Tag(task)}
}

// Publisher writes the statements that put tables in place.
func (s Store) Publisher() publish.Publisher {
	return publish.Publisher{Schema: s.Schema, Can: s.Engine.Target.Can, SQL: s.Engine.SQL}
}

// Listing maps the schema's tables to their comments.
type Listing map[string]string

// Has reports whether a table exists.
func (l Listing) Has(name string) bool {
	_, exists := l[name]
	return exists
}

// List lists the schema. It has the comments of the locks and of the tables that are asked about.
func (s Store) List(ctx context.Context, asked func(table string) bool) (Listing, error) {
	return s.Engine.Tables(ctx, s.Schema, func(table string) bool {
		return strings.HasPrefix(table, layout.LockPrefix) || asked != nil && asked(table)
	})
}
