package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
)

// idTables describes the tables of one id.
type idTables struct {
	Sources
	id *config.ID
}

func (t idTables) all() []table {
	tables := []table{t.lookup(), t.changes(), t.graph(), t.keys(), t.sourceTables(), t.sourceStats(), t.resultStats()}
	if t.id.Stable {
		tables = append(tables, t.issuedIDs())
	}
	if t.id.Blocks() {
		tables = append(tables, t.blockedKeys())
	}
	return tables
}

func (t idTables) table(output config.Output, description text, columns ...column) table {
	return table{Name: t.id.Output(output), Description: description, Columns: append(columns, timeColumn)}
}

func described(name string, description text, tests ...test) column {
	return column{Name: name, Description: description, Tests: tests}
}

func (t idTables) keyNumber(name string) column {
	return described(name, describef("The key's number in %s.", t.id.Output(config.KeyList)),
		append([]test{notNull}, t.foundIn(t.id, config.KeyList, "key_type")...)...)
}

// uniqueTogether tests that no two rows have the same values of these expressions.
func (t idTables) uniqueTogether(table table, expressions ...string) table {
	table.Tests = []test{{
		kind: "unique", Name: fmt.Sprintf("source_unique_%s_%s_rows", t.Config.Name, table.Name),
		Arguments: &arguments{Expression: strings.Join(expressions, " || ':' || ")},
	}}
	return table
}

func asText(number string) string { return "CAST(" + number + " AS VARCHAR)" }

// ofKeyValues has a table tested for one row for each key value, or for each value and group where a value may be in several.
func (t idTables) ofKeyValues(table table, value []string, group ...string) table {
	if !t.id.DoNotMerge {
		return t.uniqueTogether(table, value...)
	}
	table.Description += describef(" A value has a row for each %s that claims it.", t.id.Keys[0].Name)
	return t.uniqueTogether(table, slices.Concat(group, value)...)
}

func (t idTables) lookup() table {
	kind := t.id.Kind()
	return t.ofKeyValues(t.table(config.Lookup, describef("Each key value with its %s.", t.id.Name),
		described(kind, "The id of the value's group.", notNull),
		described("id", "The key value.", notNull),
		t.keyNumber("id_key_type"),
		described(kind+"_first_seen_at", "When a value of the group was first seen."),
		described(kind+"_last_seen_at", "When a value of the group was last seen."),
		described("id_first_seen_at", "When the value was first seen."),
		described("id_last_seen_at", "When the value was last seen."),
		described("id_source_table_ids", describef("The tables that hold the value, by their numbers in %s.", t.id.Output(config.TableList))),
		described("id_last_processed_at", "The clock of the last run that read the value or gave it another leader."),
	), []string{asText("id_key_type"), "id"}, kind)
}

func (t idTables) graph() table {
	// The length keeps a colon in a leader's text from making two rows look alike.
	leader := []string{asText("leader_ns"), asText("length(leader_id)"), "leader_id"}
	return t.ofKeyValues(t.table(config.Graph, "Each key value with the leader of its group.",
		described("follower_id", "The key value.", notNull),
		t.keyNumber("follower_ns"),
		described("leader_id", "The key value that leads the group.", notNull),
		t.keyNumber("leader_ns"),
		described("follower_first_seen_at", "When the value was first seen."),
		described("follower_last_seen_at", "When the value was last seen."),
		described("follower_source_table_ids", describef("The tables that hold the value, by their numbers in %s.", t.id.Output(config.TableList))),
		described("follower_last_processed_at", "The clock of the last run that read the value or gave it another leader."),
	), []string{asText("follower_ns"), "follower_id"}, leader...)
}

func (t idTables) changes() table {
	return t.table(config.Changes, describef("The values of %s that each run changed. Apply them to stored ids in order of time.", t.id.Name),
		described("previous_id", "The id before the run.", notNull),
		described("new_id", "The id after the run, which may have changed again since. NULL for one that was removed."),
		described("kind", "What became of the previous id's key values.", notNull, oneOf(config.ChangeKinds)))
}

func (t idTables) issuedIDs() table {
	return t.table(config.IssuedIDs, describef("Every %s that was ever issued, and the id that it stands for now.", t.id.Name),
		described("id", "The id as it was issued.", notNull, unique),
		described("current_id", "The person's id now. NULL if the person is gone.", t.isLive(t.id)...),
		described("issued_at", "The clock of the run that issued it.", notNull),
		described("keeper_key", "The name of the keeper's key."),
		described("keeper", "The one key value that the id goes with."),
		described("absent_since", "Since when the keeper has been missing from the graph."))
}

func (t idTables) blockedKeys() table {
	columns := []column{
		described("id", "The key value.", notNull),
		t.keyNumber("id_key_type"),
		described("links", "How many other key values share a row with it.", notNull),
	}
	if t.id.Lends() {
		columns = append(columns, described("lent_to", "The id of whoever used the value last, if it is lent.", t.isLive(t.id)...))
	}
	return t.uniqueTogether(t.table(config.BlockedKeys, "The key values past their key's max_links, which join nobody.", columns...), asText("id_key_type"), "id")
}

func (t idTables) keys() table {
	var names []string
	for _, key := range t.id.Keys {
		names = append(names, key.Name)
	}
	return t.table(config.KeyList, describef("The keys of %s.", t.id.Name),
		described("key_type", "The key's rank, from 1.", notNull, unique),
		described("key_name", "The key's name.", notNull, unique, oneOf(names)))
}

func (t idTables) sourceTables() table {
	return t.table(config.TableList, describef("The source tables of %s.", t.id.Name),
		described("table_id", "The table's place in the config, from 1.", notNull, unique),
		described("table_name", "The table's alias.", notNull, unique))
}

var fromTable = described("from_table", "A table's alias, or * for all tables.", notNull)

// perKey is a column for each key. The format takes the key's name.
func (t idTables) perKey(prefix, format string) (columns []column) {
	for _, key := range t.id.Keys {
		columns = append(columns, described(prefix+key.Name, describef(format, key.Name)))
	}
	return columns
}

func (t idTables) sourceStats() table {
	return t.table(config.SourceStats, "What each source table held at each full run.", slices.Concat(
		[]column{fromTable, described("total_distinct", "The row leaders that are linked to a value in the table, before any loop.")},
		t.perKey("distinct_", "The values of %s in the table."))...)
}

// resultStats stands for the freshness of all tables: only here does every run add rows, even if nothing changed.
func (t idTables) resultStats() table {
	stats := t.table(config.ResultStats, "The groups that each run found. Its freshness is that of all the tables.", slices.Concat(
		[]column{fromTable, described("total_distinct", "The groups that have a value in the table.")},
		t.perKey("distinct_with_", "Those of the groups that have a value of %s."),
		t.perKey("histogram_", "The groups by their number of values of %s, as in 1:900,2:31."))...)
	stats.Config = tableConfig{
		// Standard SQL, since the engines' functions for Unix time differ.
		LoadedAt: `TIMESTAMP '1970-01-01 00:00:00' + "time" * INTERVAL '1' SECOND`,
		// One missed night warns, and two fail.
		Freshness: freshness{WarnAfter: duration{26, "hour"}, ErrorAfter: duration{50, "hour"}},
	}
	return stats
}
