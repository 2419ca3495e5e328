package stage

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// forgottenCells is the data of the templates that tell forgotten rows from the others.
type forgottenCells struct {
	// Cells has the Combination of key cells of each forgotten row, until when it is absent, and whether it is barred after that too.
	From, Cells query.Relation
	Combination []keyexpr.Aliased
	Time        keyexpr.Cell
}

// withoutForgotten leaves out the rows that the record of erased people makes absent.
func withoutForgotten(t task, label string, rows Rows) Rows {
	if cells, mayHold := findForgotten(t, label, rows); mayHold {
		rows.From = t.define(rows.Table.Alias+"_remembered", "", "remembered rows", cells)
	}
	return rows
}

// takeWithoutForgotten is like withoutForgotten for the rows that a run takes from a source, and has the later ones counted.
func takeWithoutForgotten(t task, label string, rows Rows) Rows {
	cells, mayHold := findForgotten(t, label, rows)
	if !mayHold {
		return rows
	}
	if cells.Time.Exists() {
		t.laterRows = append(t.laterRows, t.sql.Render("count later rows", struct {
			forgottenCells
			Number int
		}{cells, rows.Table.Number}))
	}
	rows.From = t.define(rows.Table.Alias+"_remembered", "", "remembered rows", cells)
	return rows
}

// CountLaterRows asks how many rows were left out though they are later than their person's erasure.
func CountLaterRows(b *Builder) {
	b.task("count_later_rows", b.ifSourcesChanged()).askOfEach(plan.LaterRows, "The later rows of forgotten people, which are left out.", b.laterRows)
}

// lookedUpColumn is a key column whose cells are looked up in the record.
type lookedUpColumn struct {
	Name, KeyValue string
	// Entries are the aliases of its joins to the record.
	Entries       []string
	OutranksLoans bool
}

// rankedColumn is a key column with its key's number in one id.
type rankedColumn struct {
	Name      string
	KeyNumber int
}

// findForgotten hashes each distinct combination of key cells once. It reports false if the table has no key of which a value is forgotten.
func findForgotten(t task, label string, rows Rows) (forgottenCells, bool) {
	table := rows.Table
	if !slices.ContainsFunc(table.KeyColumns, func(column config.KeyColumn) bool { return t.Forgotten.Readings(column) != nil }) {
		return forgottenCells{}, false
	}
	columns := t.reader.Columns(&config.ID{Keys: t.Config.Keys}, table, rows.Columns)
	found := forgottenCells{From: rows.From, Time: t.reader.TimeOf(table, rows.Columns)}
	cells, combination := combinationsOfCells(t.Builder, rows, columns)
	found.Combination = combination

	data := struct {
		Cells, Salt                                query.Relation
		Combination, Joins, AbsentUntil, LentUntil []string
		Columns                                    []lookedUpColumn
		Rankings                                   [][]rankedColumn
		HasArrays                                  bool
	}{
		Cells: cells, Salt: t.salt, Combination: each(combination, func(cell keyexpr.Aliased) string { return cell.Name }),
		Rankings: rankings(table, columns), HasArrays: slices.ContainsFunc(columns, isArray),
	}
	hasLoans := t.Forgotten.Has(forgotten.Lent)
	for _, column := range columns {
		value := t.reader.KeyValue(column, t.reader.Text(column.Renamed()), keyexpr.Blocked{})
		own := lookedUpColumn{Name: column.Name, KeyValue: value.SQL, OutranksLoans: hasLoans && outranksLoans(table, column.Key)}
		for i, steps := range t.Forgotten.Readings(column.Declared) {
			alias := fmt.Sprint(column.Name, "_entry_", i+1)
			own.Entries, data.Joins = append(own.Entries, alias), append(data.Joins, joinHashes(t.Builder, alias, column, steps))
			data.AbsentUntil = append(data.AbsentUntil, dialect.Identifier(alias, "absent_until"))
			if hasLoans {
				data.LentUntil = append(data.LentUntil, dialect.Identifier(alias, "lent_until"))
			}
		}
		data.Columns, data.Joins = append(data.Columns, own), append(data.Joins, value.Joins...)
	}
	found.Cells = t.scratch(label, table.Alias+": the combinations of key cells that hold a forgotten value.", t.sql.Render("forgotten/cells", data))
	return found, true
}

// rankings are the distinct ways in which a table's ids rank its key columns.
func rankings(table *config.Table, columns []keyexpr.Column) [][]rankedColumn {
	var all [][]rankedColumn
	for _, id := range table.IDs {
		var ranking []rankedColumn
		for _, column := range columns {
			if number := id.KeyNumber(column.Key); number > 0 {
				ranking = append(ranking, rankedColumn{column.Name, number})
			}
		}
		if !slices.ContainsFunc(all, func(other []rankedColumn) bool { return slices.Equal(other, ranking) }) {
			all = append(all, ranking)
		}
	}
	return all
}

// outranksLoans reports whether a value of the key keeps a row from going with a lent value.
func outranksLoans(table *config.Table, key *config.Key) bool {
	hasLender := slices.ContainsFunc(table.IDs, (*config.ID).Lends)
	return slices.ContainsFunc(table.IDs, func(id *config.ID) bool { return id.KeyNumber(key) > 0 && (id.Lends() || !hasLender) })
}

// combinationsOfCells has a row for each distinct combination of key cells, and each position in its arrays.
// It also returns the texts that identify a source row's combination, under the names that they have there.
func combinationsOfCells(b *Builder, rows Rows, columns []keyexpr.Column) (query.Relation, []keyexpr.Aliased) {
	var cells, ofSource, ofCells []keyexpr.Aliased
	var scalars, arrays []string
	for _, column := range columns {
		for _, part := range column.Parts {
			cell, name := part.Cell, "idunify_"+part.Name
			if column.IsArray {
				cell.Type, arrays = "array(varchar)", append(arrays, part.Name)
			} else {
				scalars = append(scalars, part.Name)
			}
			scalars, cells = append(scalars, name), append(cells, keyexpr.Aliased{SQL: cell.SQL, Name: part.Name})
			ofSource = append(ofSource, keyexpr.Aliased{SQL: b.sql.Render("text or empty", cell), Name: name})
			ofCells = append(ofCells, keyexpr.Aliased{SQL: b.sql.Render("text or empty", cell.With(keyexpr.InSource(part.Name))), Name: name})
		}
	}
	alias := rows.Table.Alias
	distinct := b.define(alias+"_cells", "", "distinct cells", struct {
		Rows  Rows
		Cells []keyexpr.Aliased
	}{rows, cells})
	named := b.define(alias+"_combinations", "", "named cells", forgottenCells{From: distinct, Combination: ofCells})
	if arrays != nil {
		named = b.define(alias+"_elements", "", "side by side", sideBySide{named, scalars, arrays})
	}
	return named, ofSource
}

// joinHashes looks up the text that some steps make of a column's cells.
func joinHashes(b *Builder, alias string, column keyexpr.Column, steps forgotten.Steps) string {
	column = column.Renamed()
	column.Key = &config.Key{Name: column.Key.Name} // whatever the key ignores now
	for i := range column.Parts {
		column.Parts[i].Steps = steps[i]
	}
	return b.sql.Render("join hashes", struct {
		Hashes           query.Relation
		Alias, Key, Text string
	}{b.hashes, alias, column.Key.Name, b.reader.Text(column)})
}

// withoutForgottenPins takes a relation of key_name, written and normalized.
func withoutForgottenPins(b *Builder, pins query.Relation) query.Relation {
	if !b.Forgotten.Exists() {
		return pins
	}
	return b.define("remembered_pins", "A pin of a forgotten value is ignored.", "remembered pins", struct {
		Pins, Salt, Hashes query.Relation
		Texts              []string
	}{pins, b.salt, b.hashes, []string{"written", "normalized"}})
}
