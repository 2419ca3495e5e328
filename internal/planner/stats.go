package planner

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/sqltype"
)

func (d *idPlan) statsColumns() []historyColumn {
	return []historyColumn{{Name: "from_table"}, {Name: "total_distinct"}}
}

func (d *idPlan) keyColumns(columns []historyColumn, prefix string, typ sqltype.Type) []historyColumn {
	for _, key := range d.Keys {
		columns = append(columns, historyColumn{Name: prefix + key.Name, Type: typ})
	}
	return columns
}

func (d *idPlan) sourceStats(after string) plan.Task {
	task := d.task("source_key_stats", after)
	columns := d.keyColumns(d.statsColumns(), "distinct_", sqltype.Bigint)
	d.p.appendHistory(&task, d.Output(config.SourceStats), columns, d.render("source_key_stats"), true)
	return task
}

func (d *idPlan) resultStats(after []string) plan.Task {
	task := d.task("result_key_stats", after...)
	if d.treatment == kept {
		d.Histogram = d.p.subquery(d.p.sql.Render("previous histogram", d))
	} else {
		d.Histogram = d.work(&task, "histogram")
	}
	d.p.counts = append(d.p.counts, branch{d.p.sql.Render("histogram rows", d), 1})
	columns := d.keyColumns(d.keyColumns(d.statsColumns(), "distinct_with_", sqltype.Bigint), "histogram_", sqltype.Varchar)
	d.p.appendHistory(&task, d.Output(config.ResultStats), columns, d.render("result_key_stats"), true)
	return task
}
