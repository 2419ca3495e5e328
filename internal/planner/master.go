package planner

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/source"
)

const (
	// maxAttributesAtOnce keeps the rows of one pass over the candidates narrow.
	maxAttributesAtOnce = 40
	maxJoinsAtOnce      = 20
)

// masterPlan plans one master table.
type masterPlan struct {
	*config.Master
	p        *planner
	id       *idPlan
	task     plan.Task
	patched  bool
	enriched source.Tables
}

// pick is an attribute with the column that holds its value among the candidates.
type pick struct {
	*config.Attribute
	Number int
	Value  string
}

// masterRows is the data of plan/master.
type masterRows struct {
	ID, Groups, Now string
	Attributes      []pick
	Picks           []string
	Partial         bool
}

func (p *planner) master(master *config.Master, first []string) plan.Task {
	m := &masterPlan{Master: master, p: p, id: p.ids[master.ID], task: plan.Task{Name: "master_tables." + master.Name}, enriched: source.Tables{}}
	if p.Skip.MasterTables {
		return m.task
	}
	for _, table := range master.ID.Tables {
		m.enriched[table] = p.enrichedSource(table)
	}
	digest := m.orderDigest()
	p.masterDigests = append(p.masterDigests, layout.Row{Kind: layout.MasterRow, Name: master.Name, Detail: digest})
	current := p.Incremental && !p.Skip.Enrichments && p.MasterDigests[master.Name] == digest
	for _, attribute := range master.Attributes {
		if other := attribute.SourceID; other != nil && (p.ids[other].treatment != kept || m.id.treatment != kept) {
			current = false
		}
	}
	if current && m.id.treatment == kept {
		return m.task
	}
	m.patched = current && m.id.treatment == patched
	if m.task.After = m.awaited(); m.task.After == nil {
		m.task.After = first
	}
	if rows := m.rows(); m.patched {
		fresh := p.work(&m.task, master.Name, rows)
		p.patch(&m.task, master.Name, "", patch{Stale: m.id.PreviousGroups, Fresh: fresh, Columns: []staleColumn{{master.ID.Name, "group_id"}}})
	} else {
		p.replace(&m.task, master.Name, "", rows)
	}
	return m.task
}

// orderDigest changes when the data changes how a file's order_by column compares, which can reorder any group.
func (m *masterPlan) orderDigest() string {
	digest := []byte("=")
	for _, attribute := range m.Attributes {
		for _, pool := range attribute.Pools() {
			if slices.ContainsFunc(pool, func(s *config.Source) bool { column, _ := m.enriched.OrderColumn(s); return column.TextOrder != "" }) {
				digest = fmt.Append(digest, m.enriched.PoolOrder(pool), " ")
			}
		}
	}
	return string(digest)
}

func (m *masterPlan) awaited() []string {
	var after []string
	for _, attribute := range m.Attributes {
		for _, s := range attribute.Sources {
			after = append(after, m.p.enriched[s.Table].ready...)
		}
		if attribute.SourceID != nil {
			after = append(after, slices.Concat(m.p.ids[attribute.SourceID].wholeReady(), m.id.wholeReady())...)
		}
	}
	if !slices.ContainsFunc(m.Attributes, func(a *config.Attribute) bool {
		return a.Sources != nil && m.p.enriched[a.Sources[0].Table].ready != nil
	}) {
		after = append(after, m.id.ready...)
	}
	if !m.patched && m.id.treatment == patched {
		after = append(after, m.id.wholeReady()...)
	}
	slices.Sort(after)
	return slices.Compact(after)
}

// rows is the query for the master's rows. A wide master takes its attributes in batches, and joins those.
func (m *masterPlan) rows() string {
	p := m.p
	rows := masterRows{ID: m.ID.Name, Groups: m.id.Groups, Now: p.now}
	if !m.patched && m.id.treatment != rebuilt {
		rows.Groups = p.sql.Render("ids of lookup", m.id.WholeLookup)
	}
	attributes := make([][]candidate, len(m.Attributes))
	for i, attribute := range m.Attributes {
		attributes[i] = m.candidates(attribute, i+1)
	}
	parts := batches(p, attributes, func(candidates []candidate) (stages, text int) {
		for _, c := range candidates {
			moreStages, moreText := c.size()
			stages, text = stages+moreStages, text+moreText
		}
		return max(stages, p.Target.Can.Stages/maxAttributesAtOnce), text
	})
	for i, part := range parts {
		if len(rows.Picks) == maxJoinsAtOnce {
			rows.Partial = true
			rows.Groups = p.work(&m.task, m.Name+"_partial", p.sql.Render("plan/master", rows))
			rows.Picks, rows.Partial = nil, false
		}
		picks, query := m.picks(slices.Concat(part...))
		if rows.Attributes = append(rows.Attributes, picks...); len(parts) == 1 {
			rows.Picks = []string{p.subquery(query)}
		} else {
			rows.Picks = append(rows.Picks, p.work(&m.task, fmt.Sprintf("%s_picks_%d", m.Name, i+1), query))
		}
	}
	return p.sql.Render("plan/master", rows)
}

// picks is the query for the values of some attributes. One with too many sources is shortlisted in parts first.
func (m *masterPlan) picks(candidates []candidate) ([]pick, string) {
	var picks []pick
	layout := newSlotLayout(candidates)
	for _, c := range candidates {
		if len(picks) == 0 || picks[len(picks)-1].Number != c.Attribute {
			picks = append(picks, pick{m.Attributes[c.Attribute-1], c.Attribute, layout.valueColumn(c)})
		}
	}
	places := 1
	for _, pick := range picks {
		places = max(places, pick.ArrayElements)
	}
	shortlist := func(slots slotLayout, queries []string) string {
		return m.p.sql.Render("plan/shortlist", struct {
			Candidates []string
			Orders     []slot
			Places     int
		}{queries, slots.orders(), places})
	}
	var queries []string
	parts := batches(m.p, candidates, candidate.size)
	for _, part := range parts {
		own := layout.usedBy(part)
		var branches []string
		for _, c := range part {
			c.Slots = own.fill(c)
			branches = append(branches, m.p.sql.Render("plan/candidates", c))
		}
		if len(parts) == 1 {
			queries = branches
			break
		}
		table := m.p.work(&m.task, m.Name+"_shortlist", shortlist(own, branches))
		queries = append(queries, m.p.sql.Render("shortlisted", candidate{From: table, Slots: layout.from(own)}))
	}
	return picks, m.p.sql.Render("plan/picks", struct {
		Attributes []pick
		Shortlist  string
	}{picks, shortlist(layout, queries)})
}
