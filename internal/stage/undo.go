package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// A rollback puts tables back, but the systems that follow them must see it as one more run. These stages write what they need for that.
// They go by the tables alone, since the config at hand may be that of either run.

// Restored names the table that holds each output as it will be after a rollback. An output that is not in it stays as it is.
type Restored map[string]string

func (r Restored) relation(b *Builder, output string) query.Relation {
	if kept := r[output]; kept != "" {
		return query.Relation(b.Schema.Table(kept))
	}
	return b.published(output)
}

// UndoChanges adds to an id's _changes how its published values relate to the restored ones.
func UndoChanges(b *Builder, name string, restored Restored) {
	id, t := &config.ID{Name: name}, b.task(name+".changes", plan.Condition{})
	owners := func(label string, tables Restored) query.Relation {
		mapping := Mapping{tables.relation(b, id.Output(config.Graph)), tables.relation(b, id.Output(config.Lookup))}
		return b.define(label+"_of_values", "", "owners by any key name", struct{ Lookup, KeyList query.Relation }{
			ownedRows(b.sql, label, mapping), tables.relation(b, id.Output(config.KeyList)),
		})
	}
	data := comparedIDs{Earlier: owners("undone", nil), Later: owners("restored", restored), Clock: clock}
	if issued := id.Output(config.IssuedIDs); restored[issued] != "" {
		data.Issued = restored.relation(b, issued)
	}
	changes := t.output(plan.Append, plan.Output{Name: id.Output(config.Changes), Columns: changesColumns},
		"How the undone run's ids relate to the restored ones.", b.sql.Render("ids/changes", data))
	t.add(plan.Step{
		Kind: plan.Question, Purpose: "How many ids change, by kind.", Asks: &plan.Asks{Topic: plan.Undone, ID: name},
		SQL: b.complete(b.sql.Render("review changes", b.define("kinds", "", "kinds of change", changes))),
	})
}

// HasChangedAt reports whether some columns are those of a master with changed_at.
func HasChangedAt(columns []sqltype.Column) bool {
	if columns == nil {
		return false
	}
	_, isStamped := stampedAttributes(columns, columns[0].Name)
	return isStamped
}

// UndoMaster restores a master with changed_at, which it sets where a profile differs from the published one, and lists the ids that go.
func UndoMaster(b *Builder, name string, restored Restored) {
	t, columns := b.task("master_tables."+name, plan.Condition{}), b.Published.Columns[restored[name]]
	id := columns[0].Name
	stored, _ := stampedAttributes(columns, id)
	attributes := each(stored, func(column sqltype.Column) pickedAttribute {
		return pickedAttribute{Name: column.Name, Type: column.Type}
	})
	rows := newStampedRows(b, name, id, attributes)
	rows.Fresh = restored.relation(b, name)
	t.output(plan.Replace, plan.Output{Name: name}, "The restored profiles.", t.stamp(name, rows, attributes))
	t.listRemovals(name, removals{ID: id, Fresh: rows.Fresh})
}
