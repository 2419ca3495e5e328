package stage

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// aggregated makes one value of each group's candidates, and says what type it has.
func (m *masterStage) aggregated(attribute *config.Attribute, column string) (query.Relation, sqltype.Type) {
	var all candidates
	if attribute.SourceID != nil {
		all = m.otherIDs(attribute)
	} else {
		all = m.unorderedCells(attribute)
	}
	from := m.define(attribute.Name+"_picks", "", "master/aggregates", struct {
		candidates
		Aggregate config.Aggregate
		Column    string
		IsFloat   bool
	}{all, attribute.Aggregate, column, all.Type.Kind() == sqltype.Float})
	if attribute.Aggregate.Counts() {
		return from, sqltype.Bigint
	}
	return from, all.Type
}

// unorderedCells are the cells of an attribute's source columns, in the type that its aggregate works on.
func (m *masterStage) unorderedCells(attribute *config.Attribute) candidates {
	typ, valueOf := m.aggregatedAs(attribute)
	body := m.unionOfCandidates(attribute, func(s *config.Source) candidateSource { return m.candidatesIn(attribute, s, valueOf(s)) }, nil)
	return candidates{Candidates: m.sql.Define(attribute.Name+"_candidates", attribute.Name+": its candidates.", body), Type: typ}
}

// aggregatedAs gives the type of an aggregate's candidates, and each source's value in that type.
func (m *masterStage) aggregatedAs(attribute *config.Attribute) (sqltype.Type, func(*config.Source) string) {
	shared, isShared := m.sharedType(attribute)
	number, areNumbers := m.commonNumberType(attribute.Sources)
	switch aggregate := attribute.Aggregate; {
	case aggregate.Counts():
	case areNumbers && (aggregate == config.Sum || !isShared || shared.Kind() == sqltype.Text):
		return number, func(s *config.Source) string { return m.asNumber(s, number) }
	case isShared && shared.Kind() != sqltype.Nested:
		return shared, func(s *config.Source) string { return m.cellOf(s).SQL }
	}
	return sqltype.Varchar, func(s *config.Source) string { return m.sql.Render("text", m.cellOf(s)) }
}

// commonNumberType is a type that holds all the sources' numbers and their sum. It reports false unless all are known to be numbers.
func (m *masterStage) commonNumberType(sources []*config.Source) (sqltype.Type, bool) {
	scale, isDecimal, isFloat := 0, false, false
	for _, s := range sources {
		column, _ := m.columns[s.Table].Column(s.Column.Name)
		switch typ := column.NumberType(); {
		case typ == "" || s.Path.IsSet():
			return "", false
		case typ.Kind() == sqltype.Float:
			isFloat = true
		case typ.Kind() == sqltype.Decimal || slices.Contains([]string{"ubigint", "hugeint", "uhugeint"}, typ.Lower()):
			digits, _ := typ.Digits()
			scale, isDecimal = max(scale, digits), true
		}
	}
	switch {
	case isFloat:
		return sqltype.Double, true
	case isDecimal:
		return sqltype.WideDecimal(scale), true
	}
	return sqltype.Bigint, true
}

// asNumber is a source's cell as a number of a type that holds it.
func (m *masterStage) asNumber(s *config.Source, typ sqltype.Type) string {
	column, _ := m.columns[s.Table].Column(s.Column.Name)
	cell := keyexpr.Cell{SQL: keyexpr.InSource(column.Name), Type: typ}
	switch {
	case column.Holds != "":
		scale, _ := column.Holds.Digits()
		return m.sql.Render("exact number", struct {
			keyexpr.Cell
			Scale         int
			Before, After string
		}{
			cell, scale, fmt.Sprintf(`%s.%s holds "`, s.Table.Alias, column.Name),
			fmt.Sprintf(`", which is no number of at most %d decimal places. Mend it and run in full, or load and compile again.`, scale),
		})
	case column.Type.Lower() == typ.Lower():
		return cell.SQL
	}
	return m.sql.Render("cast", cell)
}
