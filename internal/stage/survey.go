package stage

import (
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// Survey asks what in the rows that the run reads deserves a warning: times that are out of all reason, and what paths find and can't use.
// An incremental run leaves the times to the marks.
func Survey(b *Builder) {
	var selects, problems []string
	for _, table := range b.Config.Tables {
		rows := AllRows(b, table)
		if b.Incremental {
			rows = DeltaOf(b, table).Fresh
		}
		data := struct {
			Rows     Rows
			Number   int
			Time     keyexpr.Cell
			Position int
			Unusable string
		}{Rows: rows, Number: rows.Table.Number, Time: b.reader.TimeOf(rows.Table, rows.Columns)}
		if data.Time.Exists() && !data.Time.Type.IsTime() && !b.Incremental {
			selects = append(selects, b.sql.Render("survey times", data))
			if b.Published == nil && !table.HasTimeUnit {
				problems = append(problems, b.sql.Render("problem: odd times", data))
			}
		}
		for i, part := range rows.Table.KeyParts() {
			if column, _ := rows.Columns.Column(part.Column.Name); part.Path.IsSet() {
				data.Position, data.Unusable = i+1, b.reader.IsUnusable(column, part.Path)
				selects = append(selects, b.sql.Render("survey path", data))
			}
		}
	}
	t := b.task("survey", b.ifSourcesChanged())
	t.askOfEach(plan.Survey, "What in the sources deserves a warning.", selects)
	for _, batch := range query.Batches(problems, b.Target.Can.Stages/2, b.sql.Size) {
		t.assert("Times that can't be Unix seconds stop the script.", b.sql.Render("union", batch))
	}
}
