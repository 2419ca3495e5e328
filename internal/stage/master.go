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
}

// masterStage plans one master table.
type masterStage struct {
	task
	MasterInputs
	master *config.Master
	ids    IDs
	// patches says that only the due groups' rows are built, unless the rebuild parameter asks for all.
	patches bool
	due     query.Relation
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
	// An edit of a fraction of a second doesn't show beside an enriched table, which has whole seconds.
	hidesEdits := func(table *config.Table) bool { return !table.Marked() && b.Sources.Of(table).HasFractions }
	m.patches = m.ids.Extent == TouchedGroups && !readsOtherIDs && !readsPublished && !slices.ContainsFunc(master.ID.Tables, hidesEdits)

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
	output, stale := plan.Output{Name: master.Name}, m.findDue()
	body, attributes := m.body()
	if master.HasChangedAt {
		body = m.withChangedAt(body, attributes)
	}
	rows := m.output(plan.Replace, output, "One row for each "+master.ID.Name+".", body)
	if master.HasChangedAt {
		m.listRemoved(rows, stale)
	}
	if m.patches {
		patchOutput(b, output, b.ifSourcesChanged().Unless(changed), swap{
			Stale: stale, Fresh: rows, Keys: []plan.SwapKey{{Published: master.ID.Name, Stale: "group_id"}}, Columns: columnsOfMaster(master),
		})
	}
}

func columnsOfMaster(master *config.Master) []string {
	columns := append([]string{master.ID.Name}, each(master.Attributes, func(attribute *config.Attribute) string { return attribute.Name })...)
	if master.HasChangedAt {
		columns = append(columns, config.ChangedAtColumn)
	}
	return append(columns, plan.TimeColumn)
}

// findDue settles which groups' rows are built, and returns the group_id of the published rows that go.
// Whoever borrows a blocked value, or did, may have gained or lost rows without being touched.
func (m *masterStage) findDue() (stale query.Relation) {
	m.due = m.ids.Groups
	if !m.patches || !m.master.ID.Lends() {
		return m.ids.Touched.IDs
	}
	t := m.under(onDemand)
	m.due = t.scratch(m.master.Name+"_due", "The touched groups, and those with loans.", m.sql.Render("ids with borrowers", loansOf(m.Builder, m.ids)))
	both := m.define("both", "", "union", []string{m.sql.Render("all", m.due), m.sql.Render("all", m.ids.Touched.IDs)})
	return t.scratch(m.master.Name+"_stale", "The groups whose published rows go.", m.sql.Render("distinct ids", both))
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
		}{m.due, m.ids.Whole.Lookup, id.Kind(), m.rebuild})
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
		columns := each(append(namedColumns(m.Builder, enriched.Table, enriched.Columns), source.MicrosecondsColumn), keyexpr.InSource)
		m.rows[table] = m.sql.Define(table.Alias+"_rows", table.Alias+": its rows with their ids, and with the fractions of their times.",
			withIDs(m.Builder, AllRows(m.Builder, table), columns, []IDs{m.ids}, wholeMapping))
	case enriched.IsExtended:
		m.rows[table] = m.extendedRows(enriched)
	case m.patches:
		m.rows[table] = m.define(table.Alias+"_rows", "", "rows that count", struct {
			Table     query.Relation
			Condition string
		}{enriched.Rows, m.isDue(m.due)})
	default:
		m.rows[table] = enriched.Rows
	}
	return m.rows[table]
}

func (m *masterStage) extendedRows(enriched Enriched) query.Relation {
	table, columns := enriched.Table, namedColumns(m.Builder, enriched.Table, enriched.Columns)
	if !m.AppendOnly {
		return m.sql.Define(table.Alias+"_rows", table.Alias+": the earlier rows that stay, and this run's.", m.dueRows(enriched, append(columns, m.master.ID.Name)))
	}
	both := m.sql.Define(table.Alias+"_rows", "", currentRows(m.Builder, enriched, columns))
	rows := Rows{Table: table, From: both, Columns: enriched.Columns}
	return m.sql.Define(table.Alias+"_current", table.Alias+": earlier rows may hold stale ids, so each row's is looked up again.",
		withIDs(m.Builder, rows, each(columns, keyexpr.InSource), []IDs{m.ids}, wholeMapping))
}

// dueRows selects some columns of an extended table as it will be, with at least the rows of the due groups.
func (m *masterStage) dueRows(enriched Enriched, columns []string) string {
	touchedRows, areCopied := m.ids.Touched.Rows[enriched.Table]
	switch {
	case !m.patches:
		return currentRows(m.Builder, enriched, columns)
	case !areCopied || m.master.ID.Lends():
		return currentRows(m.Builder, enriched, columns, m.isDue(m.due))
	}
	unlessRebuilt := slices.Concat([]string{m.sql.Render("is not rebuilt", m.rebuild)}, enriched.Stays)
	return m.sql.Render("union", []string{
		m.sql.Render("some rows", someRows{touchedRows, columns, unlessRebuilt}), currentRows(m.Builder, enriched, columns, m.rebuild.String()),
	})
}
