package script

import (
	"slices"

	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/state"
)

// The tables that stand in for what a run would have asked.
var (
	parametersTable    = plan.Table{Label: "parameters"}
	previousMarksTable = plan.Table{Label: "previous_marks"}
	rereadDaysTable    = plan.Table{Label: "reread_days"}
)

// readParameter is the SQL that stands for a parameter.
func (w *writer) readParameter(parameter plan.Parameter) string {
	read := func(table plan.Table, column string) string {
		return w.sql.Render("read parameter", struct{ Table, Column string }{w.binder.Table(table), column})
	}
	switch parameter.Kind {
	case plan.Mark, plan.OldestMark, plan.RereadFrom, plan.RereadTo:
		return read(parametersTable, parameter.Of+"_"+string(parameter.Kind))
	case plan.PreviousMark:
		return read(previousMarksTable, parameter.Of+"_mark")
	case plan.DaysToReread:
		return w.sql.Render("read days", struct {
			Table  string
			Number int
		}{w.binder.Table(rereadDaysTable), w.plan.MarkedTable(parameter.Of).Number})
	}
	return read(parametersTable, string(parameter.Kind))
}

func (w *writer) writePreviousMarks() {
	w.buildOwn(previousMarksTable, "The last run's marks.", w.sql.Render("previous marks", struct {
		Marked []plan.Marked
		Marks  query.Relation
	}{w.plan.Marked, w.sql.Define("marks", "", state.MarksQuery(w.sql.Set, w.Schema))}))
}

// writeParameters reads the clock, and keeps the answer to the question about the marks if the plan has one.
func (w *writer) writeParameters(question *plan.Step) {
	data := struct {
		Marked                                          []plan.Marked
		Marks                                           query.Relation
		Clock                                           int64
		FreeStamp                                       string
		HasClock, Rebuilds, RereadsDays, HasOldestMarks bool
	}{Marked: w.plan.Marked, HasClock: w.Now != nil, RereadsDays: w.Incremental && !w.AppendOnly,
		Rebuilds: slices.ContainsFunc(w.plan.Steps, takesRebuild), HasOldestMarks: !w.Incremental || !w.AppendOnly}
	if w.Config.ListsRemovedIDs() {
		data.FreeStamp = state.FreeStampQuery(w.sql.Set, w.Schema)
	}
	if data.HasClock {
		data.Clock = *w.Now
	}
	if question != nil {
		data.Marks = w.answer(*question)
	}
	w.buildOwn(parametersTable, "The run's parameters, which are read once.", w.sql.Render("parameters", data))
}

func takesRebuild(step plan.Step) bool {
	return slices.ContainsFunc(step.SQL.Parameters(), func(parameter plan.Parameter) bool { return parameter.Kind == plan.Rebuild })
}

// answer returns the relation of the marks.
func (w *writer) answer(question plan.Step) query.Relation {
	rereadDays, countsRows := question.Asks.FollowUps[plan.RereadDays]
	if countsRows {
		w.buildOwn(rereadDaysTable, "The days whose rows have changed, which are read again.", string(rereadDays))
	}
	return w.sql.Define("marks", "", string(question.SQL))
}
