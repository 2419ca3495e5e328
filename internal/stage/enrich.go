package stage

import (
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
)

// Enriched is an enriched table as it will be once the run is published.
type Enriched struct {
	Table   *config.Table
	Columns source.Table // the source's, as they are stored
	// IsExtended says that it is the published rows that meet the conditions of Stays, and those of Rows. Otherwise it is Rows alone.
	IsExtended bool
	Stays      []string
	Rows       query.Relation
	// Counted has as many rows as an extended table will, and is quicker to read.
	Counted query.Relation
}

// PublishedEnriched is an enriched table as the last run left it.
func PublishedEnriched(b *Builder, table *config.Table) Enriched {
	return Enriched{Table: table, Columns: asStored(b, b.Sources.Of(table)), Rows: b.published(table.Enriched())}
}

// EnrichAll copies all of a source's rows, each with its ids. The ids are the table's, in order.
func EnrichAll(b *Builder, table *config.Table, ids []IDs) Enriched {
	t, rows := b.task("enrich."+table.Alias, b.ifSourcesChanged()), AllRows(b, table)
	if slices.ContainsFunc(ids, func(ids IDs) bool { return ids.Extent == NoGroups }) {
		t = t.under(plan.Condition{})
	}
	enriched := PublishedEnriched(b, table)
	enriched.Rows = t.rebuild(plan.Output{Name: table.Enriched()}, table.Alias+": every row, with the id of the row's leader.",
		withIDs(b, rows, storedColumns(b, rows.Columns), ids, wholeMapping))
	return enriched
}

// joinedID is how the rows of a SELECT find their value of one id.
type joinedID struct {
	Name, Alias, Leader string
	Owners              query.Relation
	Joins               []string
	// Loan, if set, finds the id of a row that has only blocked values.
	Loan *joinedID
}

// rowsWithIDs is the data of enrich/enriched.
type rowsWithIDs struct {
	Rows    Rows
	Columns []string
	IDs     []joinedID
}

// withIDs selects some columns of rows, and then each id.
func withIDs(b *Builder, rows Rows, columns []string, ids []IDs, mapping func(IDs) Mapping) string {
	taken := map[string]bool{}
	return b.sql.Render("enrich/enriched", rowsWithIDs{rows, columns, each(ids, func(ids IDs) joinedID { return joinID(b, rows, ids, mapping(ids), taken) })})
}

// joinID finds a row's id by its leader. Taken holds the names of key columns that other ids of the SELECT use.
func joinID(b *Builder, rows Rows, ids IDs, mapping Mapping, taken map[string]bool) joinedID {
	id := ids.ID
	columns := b.reader.Columns(id, rows.Table, rows.Columns)
	joined := leaderOfRow(b, rows, id, columns, ids.Blocked, taken)
	keys := each(columns, func(column keyexpr.Column) int { return column.KeyNumber })
	joined.Alias, joined.Owners = id.Name+"_found", owners(b, ids, mapping, slices.Compact(keys))
	if lendable := lendableColumns(columns); lendable != nil {
		lent := b.define(id.Name+"_lent", "", "lent values", ids.Blocked.Table)
		joined.Loan = new(leaderOfRow(b, rows, id, lendable, keyexpr.Blocked{Applies: true, Table: lent}, taken))
		joined.Loan.Alias, joined.Loan.Owners = id.Name+"_loan", b.define(id.Name+"_of_lent", "", "ids of lent values", struct {
			Lent     query.Relation
			KeyValue keyexpr.Stored
		}{lent, keyexpr.Renumbered("id_key_type", "id", id, id)})
	}
	return joined
}

// leaderOfRow is a row's best key value in some columns, with the joins that this takes.
func leaderOfRow(b *Builder, rows Rows, id *config.ID, columns []keyexpr.Column, blocked keyexpr.Blocked, taken map[string]bool) joinedID {
	joined := joinedID{Name: id.Name}
	var values []string
	for _, column := range columns {
		if taken[column.Name] {
			column.Name += "_for_" + id.Name
		}
		column.Name = query.Unique(column.Name, taken)
		value := keyValueOfRow(b, rows, column, blocked)
		values, joined.Joins = append(values, value.SQL), append(joined.Joins, value.Joins...)
	}
	joined.Leader = b.reader.Leader(columns, values)
	return joined
}

// keyValueOfRow is a row's best key value in one column. Where that takes work, it is worked out once for each distinct cell, and joined.
func keyValueOfRow(b *Builder, rows Rows, column keyexpr.Column, blocked keyexpr.Blocked) keyexpr.KeyValue {
	// The columns of a joined table could hide those that an expression names.
	if column.IsPlain() && !hasExpression(rows.Table) {
		return b.reader.KeyValue(column, b.reader.Text(column), blocked)
	}
	column.Parts = slices.Clone(column.Parts)
	if len(column.Parts) == 1 {
		column.Parts[0].Name = "cell"
	}
	keys := each(column.Parts, func(part keyexpr.Part) keyexpr.Aliased { return keyexpr.Aliased{SQL: part.Cell.SQL, Name: part.Name} })
	cells := b.define(column.Name+"_cells", "", "distinct cells", struct {
		Rows  Rows
		Cells []keyexpr.Aliased
	}{rows, keys})
	if column.IsArray {
		cells = b.define(column.Name+"_elements", "", "elements of arrays", b.define(column.Name+"_arrays", "", "fingerprinted arrays", cells))
		keys = []keyexpr.Aliased{{SQL: b.sql.Render("fingerprint", keys[0].SQL), Name: "fingerprint"}}
	}
	names := each(keys, func(key keyexpr.Aliased) string { return key.Name })
	texts := b.define(column.Name+"_texts", "", "texts of cells", struct {
		From  query.Relation
		Names []string
		Text  string
	}{cells, names, b.reader.Text(column.Renamed())})
	values := b.define(column.Name+"_values", "", "values of cells", struct {
		keyexpr.KeyValue
		From  query.Relation
		Names []string
	}{b.reader.KeyValue(column, "cell_text", blocked), texts, names})
	if column.IsArray {
		values = b.define(column.Name+"_least", "", "least values of arrays", values)
	}
	alias := column.Name + "_read"
	join := b.sql.Render("join values of cells", struct {
		Values query.Relation
		Alias  string
		Cells  []keyexpr.Aliased
	}{values, alias, keys})
	return keyexpr.KeyValue{SQL: dialect.Identifier(alias, "key_value"), Joins: []string{join}}
}
