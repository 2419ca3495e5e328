package stage

import (
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
)

// keyedRows is a subquery with a row for each distinct combination of a table's key cells. It has a column for each key column,
// which holds its key value or NULL, or for an array all its key values. Then come first_seen_at and last_seen_at.
type keyedRows struct {
	From    query.Relation
	Columns []keyexpr.Column
}

// asArray is the key values of some of the columns. It may hold NULLs.
func (k keyedRows) asArray(b *Builder, chosen func(keyexpr.Column) bool) string {
	var data struct{ Scalars, Arrays []string }
	for _, column := range k.Columns {
		switch {
		case !chosen(column):
		case column.IsArray:
			data.Arrays = append(data.Arrays, dialect.Identifier(column.Name))
		default:
			data.Scalars = append(data.Scalars, dialect.Identifier(column.Name))
		}
	}
	return b.sql.Render("one array", data)
}

func anyColumn(keyexpr.Column) bool { return true }

func isArray(column keyexpr.Column) bool { return column.IsArray }

// hasOneValue reports whether a row can hold one key value at most.
func (k keyedRows) hasOneValue() bool { return len(k.Columns) == 1 && !k.Columns[0].IsArray }

// leader is a row's key value of smallest rank.
func (k keyedRows) leader(b *Builder) string {
	return b.reader.Leader(k.Columns, each(k.Columns, func(column keyexpr.Column) string {
		if column.IsArray {
			return b.sql.Render("least element", dialect.Identifier(column.Name))
		}
		return dialect.Identifier(column.Name)
	}))
}

// computedColumns is the data of the template of that name.
type computedColumns struct {
	From    query.Relation
	Columns []keyexpr.Aliased
	Joins   []string
	// IsNumbered says that the rows are elements, and carry the number of their combination.
	IsNumbered bool
}

// keyValuesOf takes rows from their cells through their texts to their key values.
func keyValuesOf(b *Builder, id *config.ID, rows Rows, blocked keyexpr.Blocked) keyedRows {
	return keyValuesOfColumns(b, rows, b.reader.Columns(id, rows.Table, rows.Columns), blocked)
}

func keyValuesOfColumns(b *Builder, rows Rows, columns []keyexpr.Column, blocked keyexpr.Blocked) keyedRows {
	alias, hasArrays := rows.Table.Alias, slices.ContainsFunc(columns, isArray)
	cells := distinctCells(b, rows, columns)
	if hasArrays {
		cells = elementsOfCells(b, alias, cells, columns)
	}
	texts := computedColumns{From: cells, IsNumbered: hasArrays, Columns: each(columns, func(column keyexpr.Column) keyexpr.Aliased {
		return keyexpr.Aliased{SQL: b.reader.Text(column.Renamed()), Name: column.Name}
	})}
	values := computedColumns{From: cells, IsNumbered: hasArrays}
	if slices.ContainsFunc(texts.Columns, keyexpr.Aliased.Renames) {
		values.From = b.define(alias+"_texts", "", "computed columns", texts)
	}
	for _, column := range columns {
		value := b.reader.KeyValue(column, keyexpr.InSource(column.Name), blocked)
		values.Columns = append(values.Columns, keyexpr.Aliased{SQL: value.SQL, Name: column.Name})
		values.Joins = append(values.Joins, value.Joins...)
	}
	comment := alias + ": the valid texts as key values, which start with their key's number so that they sort by rank."
	keyed := keyedRows{b.define(alias+"_values", comment, "computed columns", values), columns}
	if hasArrays {
		keyed.From = b.define(alias+"_regrouped", "", "regrouped elements", keyed)
	}
	return keyed
}

func distinctCells(b *Builder, rows Rows, columns []keyexpr.Column) query.Relation {
	time := b.reader.TimeOf(rows.Table, rows.Columns)
	data := struct {
		Rows                Rows
		Columns             []keyexpr.Aliased
		Positions           []int
		FirstTime, LastTime keyexpr.Cell
		IsNumbered          bool
	}{
		Rows: rows, FirstTime: time.With(b.sql.Render("earliest", time.SQL)), LastTime: time.With(b.sql.Render("latest", time.SQL)),
		IsNumbered: slices.ContainsFunc(columns, isArray),
	}
	for _, column := range columns {
		for _, part := range column.Parts {
			data.Columns = append(data.Columns, keyexpr.Aliased{SQL: part.Cell.SQL, Name: part.Name})
			data.Positions = append(data.Positions, len(data.Columns))
		}
	}
	alias := rows.Table.Alias
	return b.define(alias+"_cells", alias+": its distinct combinations of key cells.", "cells", data)
}

// sideBySide is the data of the template that gives a row for each position in some arrays.
type sideBySide struct {
	From            query.Relation
	Scalars, Arrays []string
}

// elementsOfCells has a row for each position in a combination's arrays, and one at least.
func elementsOfCells(b *Builder, alias string, cells query.Relation, columns []keyexpr.Column) query.Relation {
	data := sideBySide{From: cells}
	for _, column := range columns {
		for _, part := range column.Parts {
			if column.IsArray {
				data.Arrays = append(data.Arrays, part.Name)
			} else {
				data.Scalars = append(data.Scalars, part.Name)
			}
		}
	}
	data.Scalars = append(data.Scalars, "combination", "first_seen_at", "last_seen_at")
	return b.define(alias+"_elements", alias+": the elements of its arrays, side by side.", "side by side", data)
}
