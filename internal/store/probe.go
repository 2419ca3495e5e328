package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
)

// Probe tries what a catalog can do, on a table of one row. Each Try returns the engine's refusal, or nil if it worked.
// Its error is for a failure that says nothing of the catalog.
type Probe struct {
	store Store
	runID string
	table string
}

// StartProbe creates the table, in place of any that an earlier try left.
func (s Store) StartProbe(ctx context.Context, runID string, mayExist bool) (*Probe, error) {
	p := &Probe{store: s, runID: runID, table: layout.Scratch(runID, "probe")}
	if mayExist {
		if err := p.exec(ctx, s.Publisher().Drop(p.table), s.Publisher().Drop(p.otherName())); err != nil {
			return nil, err
		}
	}
	return p, p.exec(ctx, s.Publisher().Create(p.oneRow())...)
}

func (p *Probe) otherName() string { return layout.Scratch(p.runID, "probe_renamed") }

func (p *Probe) oneRow() layout.NewTable {
	return layout.NewTable{Table: p.store.Schema.Table(p.table), Select: p.store.Engine.SQL.Render("one row", nil)}
}

func (p *Probe) exec(ctx context.Context, statements ...string) error {
	return p.store.Exec(ctx, plan.PrepareTask, statements...)
}

func (p *Probe) try(ctx context.Context, statements ...string) (refusal, err error) {
	err = p.exec(ctx, statements...)
	if engine.IsRefusal(err) {
		return err, nil
	}
	return nil, err
}

// TryReplace tries CREATE OR REPLACE TABLE.
func (p *Probe) TryReplace(ctx context.Context) (refusal, err error) {
	return p.try(ctx, p.store.Engine.SQL.Render("publish/replace", p.oneRow()))
}

// TryRename renames the table. One that reached the server twice has worked, whatever the second reply says.
func (p *Probe) TryRename(ctx context.Context) (refusal, err error) {
	refusal, err = p.try(ctx, p.store.Publisher().Rename(p.table, p.otherName()))
	if err != nil || engine.HasName(refusal, "NOT_SUPPORTED", "PERMISSION_DENIED") {
		return refusal, err
	}
	if refusal != nil {
		listing, err := p.store.List(ctx)
		if err != nil || !listing.Has(p.otherName()) {
			return refusal, err
		}
	}
	p.table = p.otherName()
	return nil, nil
}

// TryAppend adds a row as publishing would, and looks whether the earlier one is still there.
func (p *Probe) TryAppend(ctx context.Context) (refusal, err error) {
	table, template := p.oneRow(), "insert one row"
	if p.store.Can.Merge {
		template = "merge one row"
	}
	refusal, err = p.try(ctx, p.store.Engine.SQL.Render(template, table))
	if refusal != nil || err != nil {
		return refusal, err
	}
	rows, err := p.store.Count(ctx, plan.PrepareTask, p.table)
	if err == nil && rows < 2 {
		return errors.New("an INSERT replaces the rows of a table"), nil
	}
	return nil, err
}

// TrySwap deletes a row and adds one in a MERGE.
func (p *Probe) TrySwap(ctx context.Context) (refusal, err error) {
	return p.try(ctx, p.store.Engine.SQL.Render("swap one row", p.oneRow()))
}

// TryView makes a view, reads through it, and drops it.
func (p *Probe) TryView(ctx context.Context) (refusal, err error) {
	publisher, view := p.store.Publisher(), layout.Scratch(p.runID, "probe_view")
	statements := publisher.Statements(publish.Move{Kind: publish.View, Name: view, Staged: p.table})
	return p.try(ctx, append(statements, publisher.Statements(publish.Move{Kind: publish.Drop, Name: view, Present: publish.Views})...)...)
}

// TryExpire expires the table's old versions.
func (p *Probe) TryExpire(ctx context.Context, keep time.Duration) (refusal, err error) {
	err = p.store.Expire(ctx, p.table, keep, false)
	if engine.IsRefusal(err) {
		return err, nil
	}
	return nil, err
}

// End drops the table. No run can do without that.
func (p *Probe) End(ctx context.Context) error {
	err := p.exec(ctx, p.store.Publisher().Drop(p.table))
	if engine.IsRefusal(err) {
		return fmt.Errorf("a table can't be dropped in schema %s: %w\nAllow that; on a REST catalog such as Polaris, enable purging on drop", p.store.Schema.Name, err)
	}
	return err
}

// Expire removes a table's versions that are older than some time.
func (s Store) Expire(ctx context.Context, table string, keep time.Duration, thoroughly bool) error {
	for _, sql := range s.Publisher().Expire(table, keep, thoroughly) {
		statement := s.Statement(CleanUpTask, sql)
		statement.Session = s.Engine.AllowingRetention(keep)
		if err := s.Engine.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
