package sourcefile

import (
	"context"
	"slices"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// timeColumn is a text column that the view turns into an integer time.
type timeColumn struct {
	Name           string
	TicksPerSecond int64
}

// MicrosecondsPerTick is at least 1.
func (c timeColumn) MicrosecondsPerTick() int64 { return max(1, 1_000_000/c.TicksPerSecond) }

// textTimes puts the table's own time column first.
func (r *reader) textTimes(columns []sqltype.Column) []timeColumn {
	var times []timeColumn
	for _, table := range slices.Insert(slices.Clone(r.aliases), 0, r.table) {
		column, _ := sqltype.Find(columns, table.Time.Name)
		if column.Type == sqltype.Varchar && !slices.ContainsFunc(times, func(time timeColumn) bool { return time.Name == column.Name }) {
			times = append(times, timeColumn{column.Name, table.TicksPerSecond})
		}
	}
	return times
}

// parts leaves out the files that are empty.
func (r *reader) parts(ctx context.Context, files []file) (parts []*part, err error) {
	switch files[0].family() {
	case csvFamily:
		parts, err = r.csvParts(files)
	case jsonFamily:
		parts, err = r.jsonParts(ctx, files)
	case parquetFamily:
		parts, err = r.parquetParts(ctx, files)
	}
	if err != nil {
		return nil, err
	}
	for _, p := range parts {
		r.addPartitions(p)
	}
	return parts, r.reconcile(ctx, parts)
}

func (r *reader) view(ctx context.Context, files []file) (*View, error) {
	parts, err := r.parts(ctx, files)
	if err != nil {
		return nil, err
	}
	found := &findings{hasRows: map[string]bool{}, orders: map[string]orderFinding{}, amounts: map[string]amountFinding{}}
	for _, p := range parts {
		if err := r.survey(ctx, p, found); err != nil {
			return nil, err
		}
	}
	r.warnOfEmptyFiles(files, found)
	view := &View{Files: stampsOf(files)}
	view.Table = source.Table{Catalog: layout.MemoryCatalog, Schema: "main", Name: "source of " + r.table.Alias, HasFractions: found.hasFractions}
	view.Script = r.script(view.Table, files, parts)
	if err := r.engine.Exec(ctx, engine.SQL(r.definition(view.Table, parts, r.pathsOfParts(parts)))); err != nil {
		return nil, err
	}
	view.Columns, err = r.describe(ctx, r.engine.SQL.Render("all", view.SQL()))
	if err != nil {
		return nil, err
	}
	if view.HasFractions {
		view.Columns = view.Columns[:len(view.Columns)-1]
	}
	for i, column := range view.Columns {
		order, isSurveyed := found.orders[diag.Fold(column.Name)]
		if !isSurveyed && len(found.hasRows) == 0 && files[0].family() != parquetFamily && hasName(r.orders, column.Name) {
			order.TextOrder = sqltype.AsAny
		}
		view.Columns[i] = r.withHeldType(r.withOrder(column, order), found.amounts[diag.Fold(column.Name)])
	}
	view.Warnings = r.warnings
	return view, nil
}

// definition is the statement that makes the view. Each part reads the files that its entry in paths lists.
func (r *reader) definition(view source.Table, parts []*part, paths []string) string {
	var queries []string
	var columns []sqltype.Column
	for i, p := range parts {
		queries, columns = append(queries, r.rowsAt(p, paths[i])), append(columns, p.columns...)
	}
	if queries == nil {
		queries, columns = []string{r.engine.SQL.Render("no rows", r.wanted)}, textColumnsNamed(r.wanted)
	}
	data := struct {
		View, Rows, Microseconds string
		Times                    []timeColumn
		Fractional               *timeColumn
	}{view.SQL(), r.engine.SQL.Render("union by name", queries), source.MicrosecondsColumn, r.textTimes(columns), nil}
	if r.folder != "" {
		data.Rows = r.engine.SQL.Render("per files", data.Rows)
	}
	if view.HasFractions {
		data.Fractional = &data.Times[0]
	}
	return r.engine.SQL.Render("files/view", data)
}

func (r *reader) describe(ctx context.Context, rows string) ([]sqltype.Column, error) {
	return engine.Collect(ctx, r.engine, engine.SQL(r.engine.SQL.Render("describe", rows)),
		func(c *sqltype.Column) []any { return []any{&c.Name, &c.Type} })
}
