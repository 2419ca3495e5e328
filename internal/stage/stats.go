package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/state"
)

// perKey is a family of stats columns, one for each key.
type perKey struct {
	prefix string
	typ    sqltype.Type
}

func statsOutput(id *config.ID, output config.Output, families ...perKey) plan.Output {
	columns := []plan.HistoryColumn{{Name: "from_table", Type: string(sqltype.Varchar)}, {Name: "total_distinct", Type: string(sqltype.Bigint)}}
	for _, family := range families {
		for _, key := range id.Keys {
			columns = append(columns, plan.HistoryColumn{Name: family.prefix + key.Name, Type: string(family.typ), PerKey: true})
		}
	}
	return plan.Output{Name: id.Output(output), Columns: columns, OncePerClock: true}
}

// statsTables are the rows of a stats table: all tables together, and each by itself.
func statsTables(id *config.ID) []numberedName {
	return append([]numberedName{{0, "*"}}, numberedTables(id)...)
}

// SourceStats counts what each table holds before any loop.
func SourceStats(b *Builder, start Start) {
	id := start.Links.ID
	b.idTask(id, "source_key_stats").output(plan.Append, statsOutput(id, config.SourceStats, perKey{"distinct_", sqltype.Bigint}),
		"The distinct values of each key in each table, and the leaders that have a follower there.",
		b.sql.Render("stats/source_key_stats", struct {
			KeyValues, Bridges query.Relation
			Tables             []numberedName
			Keys               []numberedKey
			Bits               []bitSet
			BitColumns         []string
			Clock              plan.Parameter
		}{start.KeyValues, start.Bridges, statsTables(id), numberedKeys(id), bitSets(id), bitColumns(id), clock}))
}

// ResultStats counts an id's groups, and returns the histogram: table_id, key_type, group_size and amount.
func ResultStats(b *Builder, ids IDs) query.Relation {
	id, t := ids.ID, b.idTask(ids.ID, "result_key_stats")
	keys, previous := numberedKeys(id), state.HistogramQuery(b.sql.Set, b.Schema, id.Name)
	histogram := t.scratch(id.Name+"_histogram",
		"How many groups seen in each table have how many values of each key. Table 0 is all tables, key 0 all keys, and key -1 emails and phones.",
		b.sql.Render("stats/histogram", struct {
			Groups, PreviousGroups query.Relation
			AddsToPrevious         bool
			PreviousHistogram      string
			Keys, Contacts         []numberedKey
			KeyNumbers             []int
			Bits                   []bitSet
			Shape                  []string
		}{
			ids.Groups, ids.PreviousGroups, ids.Extent == TouchedGroups, previous,
			keys, contactKeys(id), each(keys, func(key numberedKey) int { return key.Number }), bitSets(id), shapeColumns(id),
		}))
	if b.Incremental {
		t.lastStep().StandIn = plan.SQL(previous)
	}
	b.Plan.Measures.Histograms = append(b.Plan.Measures.Histograms, plan.OfID{ID: id.Name, Table: t.lastStep().Table})

	output := statsOutput(id, config.ResultStats, perKey{"distinct_with_", sqltype.Bigint}, perKey{"histogram_", sqltype.Varchar})
	t.under(plan.Condition{}).output(plan.Append, output, "The groups seen in each table, and how many values of each key they have.",
		b.sql.Render("stats/result_key_stats", struct {
			Histogram query.Relation
			Tables    []numberedName
			Keys      []numberedKey
			Clock     plan.Parameter
		}{histogram, statsTables(id), keys, clock}))
	return histogram
}
