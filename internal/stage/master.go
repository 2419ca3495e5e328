package stage

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// maxJoinsAtOnce keeps a wide master's statements quick to plan.
const maxJoinsAtOnce = 20

// MasterInputs are the tables that master tables are built from.
type MasterInputs struct {
	IDs      map[*config.ID]IDs
	Enriched map[*config.Table]Enriched
	// ArePublished says that the enriched tables are the last run's, which the master's published rows may not follow.
	ArePublished bool
	// Earlier holds the columns of the published masters that have changed_at in the config. It is nil if they are not known.
	Earlier map[string][]sqltype.Column
}

// masterStage plans one master table.
type masterStage struct {
	task
	MasterInputs
	master *config.Master
	ids    IDs
	// patches says that only the touched groups' rows are built, unless the rebuild parameter asks for all.
	patches bool
	rebuild plan.Parameter
	// columns describes the enriched tables, and rows holds their rows with current ids.
	columns source.Tables
	rows    map[*config.Table]query.Relation
}

// Master picks each group's attributes from the enriched tables.
func Master(b *Builder, master *config.Master, inputs MasterInputs) {
	m := &masterStage{
		MasterInputs: inputs, master: master, ids: inputs.IDs[master.ID], rebuild: plan.Parameter{Kind: plan.Rebuild, Of: master.Name},
		columns: source.Tables{}, rows: map[*config.Table]query.Relation{},
	}
	readsOtherIDs, readsPublished := false, inputs.ArePublished || m.ids.Extent == NoGroups
	for _, attribute := range master.Attributes {
		if other := attribute.SourceID; other != nil {
			readsOtherIDs, readsPublished = true, readsPublished || inputs.IDs[other].Extent == NoGroups
		}
	}
	for _, table := range master.ID.Tables {
		m.columns[table] = inputs.Enriched[table].Columns
	}
	m.patches = m.ids.Extent == TouchedGroups && !readsOtherIDs && !readsPublished

	changed, when := plan.Fact{Kind: plan.MasterChanged, Master: master.Name}, b.ifSourcesChanged()
	switch {
	case m.patches:
		when = plan.If(changed)
	case readsPublished:
		when = plan.Condition{}
	case len(when.Any) > 0:
		when = plan.If(append(when.Any, changed)...)
	}
	m.task = b.task("master_tables."+master.Name, when)
	output := plan.Output{Name: master.Name}
	body, attributes := m.body()
	var needs []plan.EmptyOutput
	if master.HasChangedAt {
		body, needs = m.withChangedAt(body, attributes)
	}
	rows := m.output(plan.Replace, output, "One row for each "+master.ID.Name+".", body)
	m.lastStep().Needs = needs
	if m.patches {
		patchOutput(b, output, b.ifSourcesChanged().Unless(changed), swap{
			Stale: m.ids.PreviousGroups, Fresh: rows, Columns: []staleColumn{{master.ID.Name, "group_id"}},
		})
	}
}

// picks is a relation of group_id and the values of some attributes.
type picks struct {
	From       query.Relation
	Alias      string
	Attributes []pickedAttribute
}

type pickedAttribute struct {
	Name, Column string
	// Type is the value's, or its elements'. It is "" if it is not known.
	Type             sqltype.Type
	IsArray, IsCount bool
}

// masterRows is the data of the templates that join picks.
type masterRows struct {
	ID    string
	IDs   query.Relation
	Parts []picks
	Clock plan.Parameter
}

// body selects the master's rows. A wide master joins its attributes' picks in batches first.
func (m *masterStage) body() (sql string, attributes []pickedAttribute) {
	rows := masterRows{ID: m.master.ID.Name, IDs: m.dueIDs(), Clock: clock}
	taken := map[string]bool{"group_id": true}
	for _, attribute := range m.master.Attributes {
		part := m.picksOf(attribute, query.Unique(attribute.Name, taken))
		rows.Parts, attributes = append(rows.Parts, part), append(attributes, part.Attributes...)
	}
	size := func(part picks) query.Size {
		own := m.sql.Size(m.sql.Render("all", part.From))
		own.Stages = max(own.Stages+1, m.Target.Can.Stages/maxJoinsAtOnce)
		return own
	}
	for {
		batches := query.Batches(rows.Parts, m.Target.Can.Stages, size)
		if len(batches) <= 1 {
			return m.sql.Render("master/master", rows), attributes
		}
		rows.Parts = nil
		for _, batch := range batches {
			rows.Parts = append(rows.Parts, m.joinPicks(rows.IDs, batch))
		}
	}
}

func (m *masterStage) joinPicks(ids query.Relation, batch []picks) picks {
	var joined picks
	for _, part := range batch {
		joined.Attributes = append(joined.Attributes, part.Attributes...)
	}
	first, last := joined.Attributes[0].Column, joined.Attributes[len(joined.Attributes)-1].Column
	joined.Alias = "from_" + first + "_on"
	joined.From = m.scratch(m.master.Name+"_from_"+first, fmt.Sprintf("The attributes from %s to %s.", first, last),
		m.sql.Render("some attributes", masterRows{IDs: ids, Parts: batch}))
	return joined
}

// dueIDs is a relation with the group_id of each row that is built.
func (m *masterStage) dueIDs() query.Relation {
	id := m.master.ID
	switch {
	case m.ids.Extent == AllGroups:
		return m.ids.Groups
	case m.patches:
		return m.define("due_ids", "The touched groups, or all groups if the table is rebuilt.", "ids that are due", struct {
			Groups, Lookup query.Relation
			IDColumn       string
			Rebuild        plan.Parameter
		}{m.ids.Groups, m.ids.Whole.Lookup, id.Kind(), m.rebuild})
	}
	return m.sql.Define("all_ids", "", idsOfLookup(m.Builder, id, m.ids.Whole.Lookup))
}

// isDue is the condition that the row called "source" has one of some groups' ids, or that the table is rebuilt.
func (m *masterStage) isDue(groups query.Relation) string {
	return m.sql.Render("is due", struct {
		ID      string
		Groups  query.Relation
		Rebuild plan.Parameter
	}{keyexpr.InSource(m.master.ID.Name), groups, m.rebuild})
}

// rowsOf is an enriched table's rows, with at least the columns that the config names and the master's current id.
func (m *masterStage) rowsOf(table *config.Table) query.Relation {
	if _, known := m.rows[table]; known {
		return m.rows[table]
	}
	switch enriched := m.Enriched[table]; {
	case m.readsFractions(table):
		columns := each(append(m.neededColumns(enriched), source.MicrosecondsColumn), keyexpr.InSource)
		m.rows[table] = m.sql.Define(table.Alias+"_rows", table.Alias+": its rows with their ids, and with the fractions of their times.",
			withIDs(m.Builder, AllRows(m.Builder, table), columns, []IDs{m.ids}, func(ids IDs) Mapping { return ids.Whole }))
	case enriched.IsExtended:
		m.rows[table] = m.extendedRows(enriched)
	default:
		m.rows[table] = enriched.Rows
	}
	return m.rows[table]
}

// neededColumns are those that the config names, and those that its SQL may name.
func (m *masterStage) neededColumns(enriched Enriched) []string {
	var columns []string
	for _, named := range m.Config.NamedColumns(enriched.Table) {
		column, exists := enriched.Columns.Column(named.Name)
		if exists && !slices.ContainsFunc(columns, named.Is) {
			columns = append(columns, column.Name)
		}
	}
	for _, column := range enriched.Columns.Columns {
		if m.Config.CodeMentions(enriched.Table, column.Name) && !slices.Contains(columns, column.Name) {
			columns = append(columns, column.Name)
		}
	}
	return columns
}

func (m *masterStage) extendedRows(enriched Enriched) query.Relation {
	table, columns := enriched.Table, m.neededColumns(enriched)
	if !m.AppendOnly {
		var conditions []string
		if m.patches {
			conditions = []string{m.isDue(m.ids.PreviousGroups)}
		}
		return m.sql.Define(table.Alias+"_rows", table.Alias+": its earlier rows with their new ids, and its fresh rows.",
			currentRows(m.Builder, enriched, columns, []IDs{m.ids}, conditions...))
	}
	both := m.define(table.Alias+"_rows", "", "earlier and fresh rows", struct {
		Published, Fresh query.Relation
		Columns          []string
	}{m.published(table.Enriched()), enriched.Rows, columns})
	rows := Rows{Table: table, From: both, Columns: enriched.Columns}
	return m.sql.Define(table.Alias+"_current", table.Alias+": earlier rows may hold stale ids, so each row's is looked up again.",
		withIDs(m.Builder, rows, each(columns, keyexpr.InSource), []IDs{m.ids}, func(ids IDs) Mapping { return ids.Whole }))
}
