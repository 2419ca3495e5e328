package store

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
)

// Listing holds the schema's tables and views by name.
type Listing map[string]engine.Listed

// Has reports whether a table or a view exists.
func (l Listing) Has(name string) bool {
	_, exists := l[name]
	return exists
}

// Where returns some of the names, in order.
func (l Listing) Where(chosen func(name string) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l)), func(name string) bool { return !chosen(name) })
}

// FormOf says whether a name is a table's or a view's, or is Auto if it is free.
func (l Listing) FormOf(name string) publish.Form {
	switch {
	case !l.Has(name):
		return publish.Auto
	case l[name].IsView:
		return publish.Views
	}
	return publish.Tables
}

// List lists the schema, without comments.
func (s Store) List(ctx context.Context) (Listing, error) { return s.Engine.Tables(ctx, s.Schema) }

// ListWithLocks also reads who holds each lock.
func (s Store) ListWithLocks(ctx context.Context) (Listing, error) {
	listing, err := s.List(ctx)
	if err != nil {
		return nil, err
	}
	return listing, s.readEach(ctx, listing, listing.Where(IsLock))
}

// IsLock reports whether a name is that of a lock.
func IsLock(name string) bool { return strings.HasPrefix(name, layout.LockPrefix) }

// ReadComments fills in the comments of the needed tables, and of all others too if that takes no further query.
// Where it does, the wanted are read as well.
func (s Store) ReadComments(ctx context.Context, listing Listing, needed, wanted func(name string) bool) error {
	if len(listing) == 0 {
		return nil
	}
	comments, err := s.Engine.Comments(ctx, s.Schema)
	if err != nil {
		return err
	}
	for name, listed := range listing {
		listing[name] = engine.Listed{IsView: listed.IsView, Comment: comments[name]}
	}
	// A catalog may list an empty comment for a table that it failed to load, so each table's own definition decides.
	return s.readEach(ctx, listing, listing.Where(func(name string) bool {
		return listing[name].Comment == "" && (needed(name) || comments == nil && wanted(name))
	}))
}

// readEach reads comments one by one. A table that has gone meanwhile leaves the listing.
func (s Store) readEach(ctx context.Context, listing Listing, names []string) error {
	if s.Engine.Embedded {
		return nil // its list of comments is never wrong
	}
	var mutex sync.Mutex
	before := maps.Clone(listing)
	return InCatalog(ctx, s, names, func(ctx context.Context, name string) error {
		comment, failure := s.Engine.Comment(ctx, s.Schema, name, before[name].IsView)
		isGone := false
		if engine.IsRefusal(failure) {
			later, err := s.List(ctx)
			isGone = err == nil && !later.Has(name)
		}
		mutex.Lock()
		defer mutex.Unlock()
		if isGone {
			delete(listing, name)
			return nil
		}
		listing[name] = engine.Listed{IsView: before[name].IsView, Comment: comment}
		return failure
	})
}

// DropTables drops some of the schema's tables, and all scratch tables that an embedded engine holds in memory.
func (s Store) DropTables(ctx context.Context, listing Listing, names []string) error {
	var drops []string
	for _, name := range names {
		drops = append(drops, s.Publisher().Statements(publish.Move{Kind: publish.Drop, Name: name, Present: listing.FormOf(name)})...)
	}
	if s.Can.MemoryCatalog {
		inMemory, err := engine.Collect(ctx, s.Engine, engine.SQL(s.Engine.SQL.Render("memory tables", layout.MemoryCatalog)),
			func(name *string) []any { return []any{name} })
		if err != nil {
			return err
		}
		for _, name := range inMemory {
			drops = append(drops, s.Engine.SQL.Render("drop", dialect.Name(layout.MemoryCatalog, name)))
		}
	}
	return InCatalog(ctx, s, drops, func(ctx context.Context, sql string) error { return s.Exec(ctx, CleanUpTask, sql) })
}
