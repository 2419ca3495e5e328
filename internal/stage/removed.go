package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/state"
)

// removalsLast is how many seconds an id that has left a master stays listed.
const removalsLast = 30 * 24 * 60 * 60

// removals is the data of the templates in master/removed.
type removals struct {
	// ID is the master's first column, and PublishedID that of Master, the published table. Listed is the published list. Either table may be "".
	ID, PublishedID string
	Master, Listed  query.Relation
	// Fresh are the master's new rows. If they replace only some of the published ones, those meet the condition IsReplaced.
	Fresh      query.Relation
	IsReplaced string
	Absent     query.Relation

	Stamp string
	Clock plan.Parameter
	Last  int
}

// listRemoved takes the master's new rows and, if it is patched, the group_id of the published rows that they replace.
func (m *masterStage) listRemoved(fresh, stale query.Relation) {
	data := removals{ID: m.master.ID.Name, Fresh: fresh}
	if m.patches {
		data.IsReplaced = m.isDue(stale)
	}
	m.under(plan.Condition{}).listRemovals(m.master.Name, data)
}

// listRemovals adds the ids that a master loses to its list of removed ids, and takes out those that return or have been listed long enough.
func (t task) listRemovals(master string, data removals) {
	list, purpose := master+config.RemovedSuffix, "The ids that "+master+" had, or has lost before, and does not have now."
	data.PublishedID, data.Master, data.Listed = data.ID, t.published(master), t.published(list)
	data.Stamp, data.Clock, data.Last = state.Stamp(t.sql.Set), clock, removalsLast
	if t.Published != nil && t.Published.Columns[list] == nil {
		data.Listed, purpose = "", otherColumns
	}
	switch columns := t.Published.columnsOf(master); {
	case t.Published == nil:
	case columns == nil:
		data.Master, purpose = "", otherColumns
	case columns[0].Name != data.ID:
		data.PublishedID, data.IsReplaced, purpose = columns[0].Name, "", otherColumns
	}
	data.Absent = t.scratch(master+"_absent", purpose, t.sql.Render("absent ids", data))
	t.lastStep().Needs = []plan.EmptyOutput{{Name: list, Select: t.sql.Render("no removed ids", data)}}
	t.output(plan.Replace, plan.Output{Name: list}, "Those that left in the last 30 days, for the systems that keep a copy.", t.sql.Render("master/removed", data))
}
