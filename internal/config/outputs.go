package config

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/idunify/idunify/internal/diag"
)

// Output is one of the tables that each id has. Its value ends the table's name.
type Output string

// The tables of an id.
const (
	Graph       Output = "graph"
	Lookup      Output = "lookup"
	KeyList     Output = "keys"
	TableList   Output = "tables"
	SourceStats Output = "source_key_stats"
	ResultStats Output = "result_key_stats"
	BlockedKeys Output = "blocked_keys"
	Changes     Output = "changes"
	IssuedIDs   Output = "ids"
)

// ChangeKinds are the values of the column `kind` in an id's Changes.
var ChangeKinds = []string{"merge", "split", "rename", "removed"}

// Output is the name of one of the id's tables.
func (id *ID) Output(output Output) string { return id.Name + "_" + string(output) }

// LoopTable is the name of the debug table that holds the graph after n loops.
func (id *ID) LoopTable(n int) string { return fmt.Sprint(id.LoopTablePrefix(), "_", n) }

// LoopTablePrefix is what the names of the id's debug tables share.
func (id *ID) LoopTablePrefix() string { return id.Name + "_graph_unify_loop" }

var (
	loopTable    = regexp.MustCompile(`^(.+)_graph_unify_loop_\d+$`)
	reservedName = regexp.MustCompile(`^idunify_(state$|forgotten$|lock_|tmp_|data_(script|[0-9a-f]{12})_)`)
)

// IsLoopTable reports whether the name is that of one of the id's debug tables.
func (id *ID) IsLoopTable(name string) bool {
	match := loopTable.FindStringSubmatch(name)
	return match != nil && match[1] == id.Name
}

// BucketColumn is the column by which one of the id's tables is bucketed, or "" for a table without buckets.
func (id *ID) BucketColumn(table string) string {
	switch {
	case table == id.Output(Lookup):
		return "id"
	case table == id.Output(Graph) || id.IsLoopTable(table):
		return "follower_id"
	}
	return ""
}

// Outputs names the id's tables, without the debug tables.
func (id *ID) Outputs() []string {
	var names []string
	for _, output := range []Output{Graph, Lookup, KeyList, TableList, SourceStats, ResultStats, BlockedKeys, Changes, IssuedIDs} {
		if (output != BlockedKeys || id.Blocks()) && (output != IssuedIDs || id.Stable) {
			names = append(names, id.Output(output))
		}
	}
	return names
}

// RemovedSuffix ends the name of the output that lists the ids which have left a master with changed_at.
const RemovedSuffix = "_removed"

// RemovedAtColumn is that output's column for when an id left.
const RemovedAtColumn = "removed_at"

// Removed is the name of that output.
func (m *Master) Removed() string { return m.Name + RemovedSuffix }

// MasterOf returns the master that an output is, or whose removed ids it lists. It returns nil for any other table.
func (u *Unification) MasterOf(output string) *Master {
	for _, master := range u.Masters {
		if output == master.Name || master.HasChangedAt && output == master.Removed() {
			return master
		}
	}
	return nil
}

// ListsRemovedIDs reports whether some master has changed_at.
func (u *Unification) ListsRemovedIDs() bool {
	return slices.ContainsFunc(u.Masters, func(master *Master) bool { return master.HasChangedAt })
}

// Outputs names the tables that a run publishes, without the debug tables.
func (u *Unification) Outputs() []string {
	var names []string
	u.eachOutput(func(name string, _ diag.Position) { names = append(names, name) })
	return names
}

func (u *Unification) eachOutput(visit func(name string, declared diag.Position)) {
	for _, id := range u.IDs {
		for _, name := range id.Outputs() {
			visit(name, id.At)
		}
	}
	for _, table := range u.Tables {
		visit(table.Enriched(), table.At)
	}
	for _, master := range u.Masters {
		visit(master.Name, master.At)
		if master.HasChangedAt {
			visit(master.Removed(), master.At)
		}
	}
}

func (d *decoder) checkOutputNames(u *Unification) {
	declared := map[string]diag.Position{}
	u.eachOutput(func(name string, at diag.Position) {
		loop := loopTable.FindStringSubmatch(name)
		if first, taken := declared[name]; taken {
			d.problems.Add(at, "rename one of them", "the output table %s is also made by line %d", name, first.Line)
		} else if reservedName.MatchString(name) || loop != nil && d.ids.byName[loop[1]] != nil {
			d.problems.Add(at, "choose another name", "the table name %s is kept for idunify's own use", name)
		}
		declared[name] = at
	})
}
