package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
)

// keyedRows is a subquery with a row for each distinct combination of a table's key cells.
// It has a column for each of them, which holds its key value or NULL, and then first_seen_at and last_seen_at.
type keyedRows struct {
	From    query.Relation
	Columns []keyexpr.Column
}

func (k keyedRows) names() []string {
	return each(k.Columns, func(column keyexpr.Column) string { return column.Name })
}

// computedColumns is the data of the template of that name.
type computedColumns struct {
	From    query.Relation
	Columns []keyexpr.Aliased
	Joins   []string
}

// keyValuesOf takes rows from their cells through their texts to their key values.
func keyValuesOf(b *Builder, id *config.ID, rows Rows, blocked keyexpr.Blocked) keyedRows {
	alias, columns := rows.Table.Alias, keyexpr.Columns(id, rows.Table, rows.Columns)
	cells := distinctCells(b, rows, columns)

	texts := computedColumns{From: cells, Columns: each(columns, func(column keyexpr.Column) keyexpr.Aliased {
		cell := column.Cell.With(keyexpr.InSource(column.Name))
		return keyexpr.Aliased{SQL: b.reader.Normalized(cell, column.Key), Name: column.Name}
	})}
	values := computedColumns{From: cells}
	if slices.ContainsFunc(texts.Columns, keyexpr.Aliased.Renames) {
		values.From = b.define(alias+"_texts", "", "computed columns", texts)
	}
	for _, column := range columns {
		value := b.reader.KeyValue(column, keyexpr.InSource(column.Name), blocked)
		values.Columns = append(values.Columns, keyexpr.Aliased{SQL: value.SQL, Name: column.Name})
		values.Joins = append(values.Joins, value.Joins...)
	}
	comment := alias + ": the valid texts as key values, which start with their key's number so that they sort by rank."
	return keyedRows{b.define(alias+"_values", comment, "computed columns", values), columns}
}

func distinctCells(b *Builder, rows Rows, columns []keyexpr.Column) query.Relation {
	time := keyexpr.TimeOf(rows.Table, rows.Columns)
	data := struct {
		Rows                Rows
		Columns             []keyexpr.Aliased
		Positions           []int
		FirstTime, LastTime keyexpr.Cell
	}{Rows: rows, FirstTime: time.With(b.sql.Render("earliest", time.SQL)), LastTime: time.With(b.sql.Render("latest", time.SQL))}
	for i, column := range columns {
		data.Columns = append(data.Columns, keyexpr.Aliased{SQL: column.Cell.SQL, Name: column.Name})
		data.Positions = append(data.Positions, i+1)
	}
	alias := rows.Table.Alias
	return b.define(alias+"_cells", alias+": its distinct combinations of key cells.", "cells", data)
}
