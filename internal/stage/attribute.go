package stage

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// candidates is a relation of group_id, candidate, and the columns that they are ordered by.
type candidates struct {
	Candidates query.Relation
	// Orders go from the weightiest to the last tie-break. NULLs come last.
	Orders []order
	Type   sqltype.Type // of candidate; "" if it is not known
}

type order struct {
	SQL      string
	Descends bool
	// IsOfSource says that it is a column which is the same for all candidates of a source.
	IsOfSource bool
}

// candidateSource is the data of master/candidates.
type candidateSource struct {
	keyexpr.Test
	Columns []string
	From    query.Relation
}

// picksOf gives each group that has candidates an attribute's value, in a column of that name.
func (m *masterStage) picksOf(attribute *config.Attribute, column string) picks {
	choose := m.best
	if attribute.Aggregate != "" {
		choose = m.aggregated
	}
	from, typ := choose(attribute, column)
	return picks{From: from, Alias: attribute.Name + "_picked", Attributes: []pickedAttribute{{
		Name: attribute.Name, Column: column, Type: typ, IsArray: attribute.ArrayElements > 0, IsCount: attribute.Aggregate.Counts(),
	}}}
}

// best picks each group's best candidates, and says what type they have.
func (m *masterStage) best(attribute *config.Attribute, column string) (query.Relation, sqltype.Type) {
	data := struct {
		candidates
		Column        string
		ArrayElements int
	}{Column: column, ArrayElements: attribute.ArrayElements}
	if attribute.SourceID != nil {
		data.candidates = m.otherIDs(attribute)
	} else {
		data.candidates = m.sourceCells(attribute)
	}
	if picksOneKeyCell(attribute, data.Type) {
		byColumns := candidates{Candidates: data.Candidates, Orders: data.Orders[:len(data.Orders)-1]}
		data.Candidates = m.define(attribute.Name+"_once", "A key's cell is in many rows, so only its best row of each source is ranked.", "best rows", byColumns)
	}
	if attribute.Prefer != nil {
		data.candidates = m.preferring(attribute, data.candidates)
	}
	template := "picks by sort key"
	switch last := len(data.Orders) - 1; {
	case attribute.Distinct && attribute.ArrayElements > 0:
		ranked := m.define(attribute.Name+"_ranked", "", "ranked candidates", data)
		template, data.Candidates = "picks of distinct", m.define(attribute.Name+"_distinct", "", "distinct candidates", struct {
			Ranked query.Relation
			Text   string
		}{ranked, m.textOfCandidate(data.Type)})
	case !m.Target.Can.SortKeys:
		template, data.Candidates = "picks of ranked", m.define(attribute.Name+"_ranked", "", "ranked candidates", data)
	case attribute.ArrayElements == 0 && data.Orders[last].SQL == "candidate":
		template, data.Orders = "picks of texts by sort key", data.Orders[:last]
	}
	return m.define(attribute.Name+"_picks", "", template, data), data.Type
}

// picksOneKeyCell reports whether an attribute is the latest or the first cell of some plain key columns.
func picksOneKeyCell(attribute *config.Attribute, typ sqltype.Type) bool {
	isOther := func(s *config.Source) bool {
		isColumn := func(part config.Part) bool { return part.IsWholeColumn() && part.Column.Is(s.Column.Name) }
		return s.Path.IsSet() || !slices.ContainsFunc(s.Table.KeyParts(), isColumn)
	}
	return attribute.SourceID == nil && attribute.ArrayElements == 0 && config.OrderedByTime(attribute.Sources) &&
		slices.Contains([]sqltype.Kind{sqltype.Text, sqltype.Integer, sqltype.Unknown}, typ.Kind()) && !slices.ContainsFunc(attribute.Sources, isOther)
}

// preferring orders candidates by their place among the preferred texts before all else.
func (m *masterStage) preferring(attribute *config.Attribute, all candidates) candidates {
	all.Candidates = m.define(attribute.Name+"_preferred", "", "preferred candidates", struct {
		Candidates query.Relation
		Text       string
		Preferred  []string
	}{all.Candidates, m.textOfCandidate(all.Type), attribute.Prefer})
	all.Orders = append([]order{{SQL: "preference"}}, all.Orders...)
	return all
}

func (m *masterStage) textOfCandidate(typ sqltype.Type) string {
	return m.sql.Render("text", keyexpr.Cell{SQL: "candidate", Type: typ})
}

func (m *masterStage) aliased(sql, name string) string {
	return m.sql.Render("aliased", keyexpr.Aliased{SQL: sql, Name: name})
}

// otherIDs are the values of another id whose groups share a key value with a group.
func (m *masterStage) otherIDs(attribute *config.Attribute) candidates {
	values := func(name string, ids IDs) query.Relation {
		return m.define(attribute.Name+name, "", "owners", lookupRows{
			Lookup: ids.Whole.Lookup, IDColumn: ids.ID.Kind(), KeyValue: keyexpr.Renumbered("id_key_type", "id", ids.ID, m.master.ID),
		})
	}
	shared := m.define(attribute.Name+"_pairs", "", "shared groups", struct{ Own, Other query.Relation }{
		values("_own_ids", m.ids), values("_other_ids", m.IDs[attribute.SourceID]),
	})
	other := keyexpr.InSource("other_id")
	only := candidateSource{m.reader.Passes(attribute.Name, other, &attribute.Filter), []string{"group_id", m.aliased(other, "candidate")}, shared}
	only.Conditions = append([]string{m.sql.Render("is set", other)}, only.Conditions...)
	comment := fmt.Sprintf("%s: the values of %s whose groups share a key value with the group.", attribute.Name, attribute.SourceID.Name)
	return candidates{m.define(attribute.Name+"_candidates", comment, "master/candidates", only), []order{{SQL: "candidate"}}, sqltype.Varchar}
}

// sourceCells are the cells of an attribute's source columns.
func (m *masterStage) sourceCells(attribute *config.Attribute) candidates {
	pools, sortColumns := attribute.Pools(), m.sortColumns(attribute)
	typ, isShared := m.sharedType(attribute)
	var orders []order
	if len(pools) > 1 {
		orders = append(orders, order{SQL: "priority", IsOfSource: true})
	}
	for _, column := range sortColumns {
		orders = append(orders, order{SQL: dialect.Identifier(column.name), Descends: column.descends})
	}
	isPooled := len(pools) < len(attribute.Sources)
	if isPooled {
		orders = append(orders, order{SQL: "list_position", IsOfSource: true})
	}
	orders = append(orders, order{SQL: m.textOfCandidate(typ)})

	selectOf := func(s *config.Source) candidateSource {
		value := m.cellOf(s).SQL
		if !isShared {
			value = m.sql.Render("text", m.cellOf(s))
		}
		one := m.candidatesIn(attribute, s, value)
		if len(pools) > 1 {
			one.Columns = append(one.Columns, m.aliased(fmt.Sprint(s.Priority), "priority"))
		}
		for _, column := range sortColumns {
			one.Columns = append(one.Columns, m.aliased(column.of(m.sql, s), column.name))
		}
		if isPooled {
			one.Columns = append(one.Columns, m.aliased(fmt.Sprint(slices.Index(attribute.Sources, s)+1), "list_position"))
		}
		return one
	}
	body := m.unionOfCandidates(attribute, selectOf, sortColumns)
	return candidates{m.sql.Define(attribute.Name+"_candidates", attribute.Name+": its candidates.", body), orders, typ}
}

// candidatesIn selects the group_id, and a value as candidate, of each row of a source that gives a candidate.
func (m *masterStage) candidatesIn(attribute *config.Attribute, s *config.Source, value string) candidateSource {
	id, cell := keyexpr.InSource(m.master.ID.Name), m.cellOf(s)
	test := m.reader.Passes(attribute.Name, m.sql.Render("text", cell), &attribute.Filter)
	test.Conditions = append([]string{m.sql.Render("is set", id), m.sql.Render("is set", cell.SQL)}, test.Conditions...)
	if s.Where.SQL != "" {
		test.Conditions = append(test.Conditions, s.Where.Bracketed())
	}
	return candidateSource{test, []string{m.aliased(id, "group_id"), m.aliased(value, "candidate")}, m.rowsOf(s.Table)}
}

func (m *masterStage) cellOf(s *config.Source) keyexpr.Cell {
	column, _ := m.columns[s.Table].Column(s.Column.Name)
	if s.Path.IsSet() {
		return m.reader.AtPath(column, s.Path)
	}
	return keyexpr.CellOf(column)
}

// unionOfCandidates joins the SELECTs of an attribute's sources, through tables if they are too many for a part of one statement.
func (m *masterStage) unionOfCandidates(attribute *config.Attribute, selectOf func(*config.Source) candidateSource, sortColumns []sortColumn) string {
	selects := each(attribute.Sources, func(s *config.Source) string { return m.sql.Render("master/candidates", selectOf(s)) })
	batches := query.Batches(selects, m.Target.Can.Stages/2, m.sql.Size)
	if len(batches) == 1 {
		return m.sql.Render("union", selects)
	}
	// A table can't store a NULL of no type, so each part gets an empty SELECT that gives a column of unknown type its type.
	var typing []string
	for _, column := range sortColumns {
		if column.typ == "" {
			empty := selectOf(column.sources[0])
			empty.Conditions = []string{"false"}
			typing = append(typing, m.sql.Render("master/candidates", empty))
		}
	}
	label := m.master.Name + "_" + attribute.Name
	return m.union(label, each(batches, func(batch []string) string {
		part := m.scratch(label+"_candidates", "Some of the candidates of "+attribute.Name+".", m.sql.Render("union", slices.Concat(batch, typing)))
		return m.sql.Render("all", part)
	}))
}

// sharedType is the attribute's type: the one that its sources share, or else text. Unknown types count as shared.
func (m *masterStage) sharedType(attribute *config.Attribute) (typ sqltype.Type, isShared bool) {
	for i, s := range attribute.Sources {
		own := m.cellOf(s).Type
		if i > 0 && own != typ {
			return sqltype.Varchar, false
		}
		typ = own
	}
	return typ, true
}
