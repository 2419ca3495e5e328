package draft

import (
	"context"
	"errors"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// The bounds on what is read of one table.
const (
	sampleRows  = 20_000
	sampleCells = 1_000_000
	countedRows = 1_000_000
)

type table struct {
	catalog, database, name string
	source                  source.Table
	alias                   string
	isFiles                 bool
	// sampled rows are held in the fields, and counted rows were only counted. Both are the table's first.
	sampled, counted int
	fields           []*field
	times            []*timeColumn
}

// profile reads the sample, makes each field's claim, and has the engine count the columns that matter.
func (t *table) profile(ctx context.Context, e *engine.Engine) error {
	columns := where(t.source.Columns, func(column sqltype.Column) bool {
		kind := column.Type.Kind()
		return kind != sqltype.Binary && kind != sqltype.Other && isWritable(column.Name)
	})
	err := t.sample(ctx, e, columns)
	if err != nil && !engine.IsTransient(err) && ctx.Err() == nil {
		// Not every nested type can be cast to JSON.
		err = t.sample(ctx, e, where(columns, func(column sqltype.Column) bool { return column.Type.Kind() != sqltype.Nested }))
	}
	if err != nil || t.sampled == 0 {
		return err
	}
	for _, f := range t.fields {
		f.survey()
		f.name, f.shape = nameOf(f), shapeOf(f)
		f.makeClaim()
	}
	for _, f := range where(t.fields, (*field).mixesInEmails) {
		t.fields = append(t.fields, f.asEmails())
	}
	t.times = timeColumnsOf(t)
	return t.count(ctx, e)
}

func (t *table) sample(ctx context.Context, e *engine.Engine, columns []sqltype.Column) error {
	if len(columns) == 0 {
		return errors.New("it has no column of text, numbers or times")
	}
	sql := e.SQL.Render("draft/sample", struct {
		Table   string
		Columns []sqltype.Column
		Limit   int
	}{t.source.SQL(), columns, min(sampleRows, sampleCells/len(columns))})
	rows := newFlattener(t)
	t.sampled = 0
	err := e.Each(ctx, engine.SQL(sql), func(row engine.Row) error {
		cells, err := engine.Texts(row)
		for i, cell := range cells {
			rows.add(t.sampled, columns[i], cell.String)
		}
		t.sampled++
		return err
	})
	t.fields = rows.fields(columns)
	return err
}

func (t *table) count(ctx context.Context, e *engine.Engine) error {
	asked := struct {
		Table, TimePattern string
		Identifiers, Times []sqltype.Column
		Limit              int
	}{Table: t.source.SQL(), TimePattern: timePattern, Limit: countedRows}
	answers := []any{&t.counted}
	for _, f := range t.fields {
		if f.path == nil && f.role != unrelated && f.role != firstName {
			asked.Identifiers, answers = append(asked.Identifiers, f.column), append(answers, &f.filled, &f.distinct)
		}
	}
	for _, time := range t.times {
		asked.Times, answers = append(asked.Times, time.column), append(answers, &time.filled, &time.unreadable)
	}
	return e.Each(ctx, engine.SQL(e.SQL.Render("draft/profile", asked)), func(row engine.Row) error { return row.Scan(answers...) })
}

// holdsPins reports whether the table has the columns of an id's pins, and few others.
func (t *table) holdsPins() bool {
	return len(t.source.Columns) <= 6 && !slices.ContainsFunc(config.PinColumns, func(name string) bool { return t.field(name) == nil })
}

// field is the one for a whole column, or nil.
func (t *table) field(column string) *field {
	for _, f := range t.fields {
		if f.path == nil && (config.Column{Name: column}).Is(f.column.Name) {
			return f
		}
	}
	return nil
}

// listsPeople reports whether the table has a row for each person, rather than for each thing that happened.
func (t *table) listsPeople() bool {
	if topic := topicOfTable(t.name); topic != unknown {
		return topic == person || topic == someone
	}
	return slices.ContainsFunc(t.fields, func(f *field) bool { return (f.role == email || f.role == phone) && f.isUnique() })
}

// testFlag finds the column that marks a few rows as tests, and counts those.
func (t *table) testFlag() (flag *field, rows int) {
	for _, f := range t.fields {
		flagged := where(f.cells, func(c cell) bool { return isTrue.MatchString(c.text) })
		if f.path == nil && testName.MatchString(f.column.Name) && len(flagged) > 0 && share(len(flagged), t.sampled) < 0.25 {
			return f, len(flagged)
		}
	}
	return nil, 0
}
