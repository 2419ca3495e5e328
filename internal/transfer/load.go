// Package transfer moves rows between files and an engine, for the load and export commands.
package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/discover"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/sourcefile"
	"github.com/idunify/idunify/internal/sqltype"
)

// insertBytes keeps an INSERT below the servers' limit on a statement's text.
const insertBytes = 500_000

// Loader creates source tables from files.
type Loader struct {
	// Files is an embedded engine. It may be the target itself.
	Files, Target *engine.Engine
	Dir           string
	Replace       bool
	// Location is where new schemas go, each into a folder of its name.
	Location string
	Warn     func(diag.Problem)
	Done     func(table string, rows int64)
}

type load struct {
	view     *sourcefile.View
	schema   layout.Schema
	name     string
	replaces bool
}

// hasTimes says that the table's types depend on the catalog's precision.
func (l load) hasTimes() bool {
	return slices.ContainsFunc(l.view.Columns, func(column sqltype.Column) bool { return column.Type.IsTime() })
}

// tableColumns is the data of the templates that list a table's columns.
type tableColumns struct {
	Table   string
	Columns []sqltype.Column
	Rows    []string
}

// LoadedColumns are the columns that a file's table gets on a target.
func LoadedColumns(target dialect.Target, columns []sqltype.Column) []sqltype.Column {
	loaded := slices.Clone(columns)
	for i, column := range loaded {
		loaded[i].Type = sqltype.Type(target.LoadedType(string(column.Type)))
	}
	return loaded
}

// Load checks every file and every name before it writes anything.
func (l Loader) Load(ctx context.Context, u *config.Unification) error {
	var loads []load
	var problems diag.Problems
	tables := slices.Concat(u.Tables, u.Unused)
	for i, table := range tables {
		if slices.ContainsFunc(tables[:i], table.SameSource) {
			continue
		}
		view, err := sourcefile.Open(ctx, l.Files, l.Dir, u, table)
		if err != nil {
			return err
		}
		schema := discover.SchemaOf(l.Target, table)
		existing, err := l.Target.Columns(ctx, schema, []string{table.Name})
		switch {
		case err != nil:
			return err
		case view == nil && (len(table.IDs) > 0 || table.HoldsPins):
			problems.Add(table.At, "put "+table.Name+".csv (or .tsv, .jsonl, .ndjson, .json, .parquet) there", "%s has no file for table %q", l.Dir, table.Name)
		case view == nil:
		case len(existing) > 0 && !l.Replace:
			problems.Add(table.At, "pass --replace to overwrite it", "table %s.%s exists", table.Database, table.Name)
		default:
			warnOfFractions(u, table, view)
			loads = append(loads, load{view, schema, table.Name, len(existing) > 0})
		}
	}
	if err := problems.Err(); err != nil {
		return err
	}
	if slices.ContainsFunc(loads, load.hasTimes) {
		if err := l.Target.ReadSession(ctx); err != nil {
			return err
		}
	}
	for _, one := range loads {
		for _, warning := range one.view.Warnings {
			l.Warn(warning)
		}
		if err := l.load(ctx, one); err != nil {
			return fmt.Errorf("loading %s.%s: %w", one.schema.Name, one.name, err)
		}
	}
	return nil
}

// warnOfFractions adds a warning to the view if the fractions that a table can't hold would have ordered an attribute.
func warnOfFractions(u *config.Unification, table *config.Table, view *sourcefile.View) {
	isOrderedByTime := func(s *config.Source) bool {
		return s.Table.SameSource(table) && (s.OrderBy.Name == "" || table.Time.Is(s.OrderBy.Name))
	}
	if view.HasFractions && slices.ContainsFunc(u.OrderedSources(), isOrderedByTime) {
		view.Warnings.Add(table.At, "to keep them, load Parquet files whose time is a timestamp",
			"the times of table %q lose their fractions, so rows that differ only in those tie when an attribute is chosen", table.Name)
	}
}

// load fills a new table. One that replaces another is filled under a scratch name first, so that a failure leaves the old one.
func (l Loader) load(ctx context.Context, one load) error {
	location := ""
	if l.Location != "" {
		location = strings.TrimSuffix(l.Location, "/") + "/" + strings.ToLower(one.schema.Name)
	}
	isNew, err := l.Target.CreateSchema(ctx, one.schema, location)
	if err != nil {
		return err
	}
	tables := publish.Publisher{Schema: one.schema, Can: l.Target.Target.Can, SQL: l.Target.SQL}
	name := one.name
	if one.replaces {
		name = layout.Scratch(layout.NewRunID(), "load")
	}
	table := tableColumns{Table: one.schema.Table(name), Columns: LoadedColumns(l.Target.Target, one.view.Columns)}
	if err := l.create(ctx, table); err != nil {
		return l.Target.ExplainFailedCreate(ctx, one.schema, isNew, err)
	}
	rows, err := l.fill(ctx, one.view, table)
	err = cmp.Or(one.view.Files.Check(), err)
	if err != nil {
		return errors.Join(err, l.exec(context.WithoutCancel(ctx), tables.Drop(name)))
	}
	if one.replaces {
		err = l.replace(ctx, tables, name, one.name, table.Columns)
	}
	if err == nil {
		l.Done(one.schema.Name+"."+one.name, rows)
	}
	return err
}

// replace copies the rows where a table can't be renamed.
func (l Loader) replace(ctx context.Context, tables publish.Publisher, staged, name string, columns []sqltype.Column) error {
	if err := l.exec(ctx, tables.Drop(name)); err != nil {
		return err
	}
	if err := l.exec(ctx, tables.Rename(staged, name)); !engine.IsRefusal(err) {
		return err
	}
	if err := l.create(ctx, tableColumns{Table: tables.Schema.Table(name), Columns: columns}); err != nil {
		return err
	}
	copyRows := l.Target.SQL.Render("insert all", struct{ Table, From string }{tables.Schema.Table(name), tables.Schema.Table(staged)})
	return l.exec(ctx, copyRows, tables.Drop(staged))
}

func (l Loader) exec(ctx context.Context, statements ...string) error {
	for _, sql := range statements {
		if err := l.Target.Exec(ctx, engine.SQL(sql)); err != nil {
			return err
		}
	}
	return nil
}

func (l Loader) create(ctx context.Context, table tableColumns) error {
	sql := l.Target.SQL
	statements := []string{sql.Render("create source", table)}
	for _, column := range table.Columns {
		if column.Comment() != "" && !l.Target.Target.Can.CommentInCreate {
			statements = append(statements, sql.Render("comment on column", struct {
				sqltype.Column
				Table string
			}{column, table.Table}))
		}
	}
	return l.exec(ctx, statements...)
}

func (l Loader) fill(ctx context.Context, view *sourcefile.View, table tableColumns) (_ int64, err error) {
	sql := l.Target.SQL
	if l.Target == l.Files {
		err = l.exec(ctx, sql.Render("insert columns", struct {
			Table, From string
			Columns     []string
		}{table.Table, view.SQL(), sqltype.Names(view.Columns)}))
	} else {
		err = l.send(ctx, view, table)
	}
	if err != nil {
		return 0, err
	}
	wanted, err := engine.Value[int64](ctx, l.Files, engine.SQL(l.Files.SQL.Render("count", view.SQL())))
	rows, countErr := engine.Value[int64](ctx, l.Target, engine.SQL(sql.Render("count", table.Table)))
	if err = errors.Join(err, countErr); err == nil && rows != wanted {
		err = fmt.Errorf("%d rows were sent and %d arrived; load again, and on Hive make sure that insert_existing_partitions_behavior is APPEND", wanted, rows)
	}
	return rows, err
}

// send streams the rows to a server as INSERT statements.
func (l Loader) send(ctx context.Context, view *sourcefile.View, table tableColumns) error {
	size := 0
	flush := func() error {
		if table.Rows == nil {
			return nil
		}
		err := l.exec(ctx, l.Target.SQL.Render("insert texts", table))
		table.Rows, size = nil, 0
		return err
	}
	portable := l.Files.SQL.Render("loadable", tableColumns{Table: view.SQL(), Columns: view.Columns})
	err := l.Files.Each(ctx, engine.SQL(l.Files.SQL.Render("as texts", tableColumns{Table: portable, Columns: view.Columns})), func(row engine.Row) error {
		cells, err := engine.Texts(row)
		if err != nil {
			return err
		}
		literals := make([]string, len(cells))
		for i, cell := range cells {
			literals[i] = "NULL"
			if cell.Valid {
				literals[i] = l.Target.Target.Literal(cell.String)
			}
		}
		table.Rows = append(table.Rows, "("+strings.Join(literals, ", ")+")")
		size += len(table.Rows[len(table.Rows)-1]) + 2
		if size > insertBytes {
			return flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}
