package script

import (
	"slices"

	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/query"
)

// assert adds a statement that fails with the first message that one of the SELECTs gives.
func (w *writer) assert(purpose string, problems ...string) {
	found := w.sql.Define("problems", "", w.sql.Render("union", problems))
	w.add(w.binder.Statement(plan.Step{Purpose: purpose, SQL: plan.SQL(w.sql.Statement("fail on problems", found))}))
}

// schemaCheck is the data of the checks on the output schema.
type schemaCheck struct {
	Schema                         layout.Schema
	Tables, ColumnDigests          query.Relation
	State, Commit, Comment         string
	Forgotten, ForgottenName       string
	Digest                         string
	Replaced, Needed, Classes      []string
	Format                         int
	CopyPrefix                     string
	ByComment, AppendOnly, AsViews bool
}

func (w *writer) schemaCheck() schemaCheck {
	var classes []string
	for _, class := range w.Forgotten.Classes {
		kinds := []forgotten.Kind{class.Kind}
		if slices.Contains([]forgotten.Kind{forgotten.Forgotten, forgotten.Lifted, forgotten.OfFormat2}, class.Kind) {
			kinds = []forgotten.Kind{forgotten.Forgotten, forgotten.Lifted} // a run may turn one into the other, and the SQL stays the same
		}
		for _, kind := range kinds {
			classes = append(classes, class.Key+" "+string(kind)+" "+class.Steps)
		}
	}
	classes = slices.Compact(slices.Sorted(slices.Values(classes)))
	return schemaCheck{
		Forgotten: w.Schema.Table(layout.ForgottenTable), ForgottenName: layout.ForgottenTable, Classes: classes,
		Schema: w.Schema, Tables: w.sql.Define("existing", "", w.sql.Render("tables of schema", w.Schema)),
		State: w.Schema.Table(layout.StateTable), Commit: layout.CommitTable, Comment: layout.Comment,
		Replaced: w.replacedNames(), Needed: w.neededNames(), Digest: w.Config.IDsDigest(),
		Format: layout.Format, ByComment: w.binder.Can.ListComments, AsViews: w.Publish == publish.Views, CopyPrefix: layout.Data(layout.ScriptRunID, ""), AppendOnly: w.AppendOnly,
	}
}

// replacedNames are the outputs that the script writes.
func (w *writer) replacedNames() []string {
	names := w.Config.Outputs()
	for _, step := range w.plan.Steps {
		if step.Kind != plan.Loop || !w.KeepDebugTables || !step.Repeats.FindsGroups() {
			continue
		}
		id, _ := w.Config.FindID(step.Repeats.ID) // the plan has it
		for pass := range step.Repeats.Planned + 1 {
			names = append(names, id.LoopTable(pass))
		}
	}
	return names
}

// neededNames are the tables that an incremental script builds on. It builds master tables anew, but for their changed_at.
func (w *writer) neededNames() []string {
	return slices.DeleteFunc(append([]string{layout.StateTable}, w.Config.Outputs()...), func(name string) bool {
		master := w.Config.MasterOf(name)
		return master != nil && !master.HasChangedAt
	})
}

// prepare does in SQL what a run does before it walks the plan.
func (w *writer) prepare() {
	w.add(w.sql.Render("create schema", struct{ Schema, Location string }{w.Schema.SQL(), w.Location}))
	if w.Target.Can.MemoryCatalog {
		w.add(w.sql.Render("attach scratch", layout.MemoryCatalog))
	}
	w.add(w.Views...)

	check := w.schemaCheck()
	problem := func(name string) string { return w.sql.Render("problem: "+name, check) }
	first, second := []string{problem("another form")}, []string{}
	if w.Forgotten.Exists() {
		first = append(first, problem("other erased people"))
	} else {
		first = append(first, problem("a record of erased people"))
	}
	if w.ReadsCopies {
		second = append(second, problem("views of a run"))
	}
	if !w.Target.Can.Transactions {
		first = append(first, problem("a commit"))
	}
	if w.Incremental {
		first = append(first, problem("missing tables"))
	}
	// Without comments to go by, the state says which tables are idunify's.
	if check.ByComment {
		first = append(first, problem("strangers"))
	} else {
		second = append(second, problem("strangers"))
	}
	w.assert("The output schema must be fit to be written.", first...)
	w.checkSourceColumns()
	w.checkExpressions()
	if w.Incremental {
		check.ColumnDigests = w.columnDigests()
		w.assert("A state that a newer idunify wrote is left alone.", problem("a newer format"))
		w.assert("The last run must have been a whole one, of this config and these source columns.",
			append(second, problem("no baseline"), problem("changed columns"), problem("lost erased people"))...)
		w.writePreviousMarks()
	} else {
		w.ensureState(second...)
	}
}

// ensureState lets a full script read the earlier runs from a state that may not exist.
func (w *writer) ensureState(problems ...string) {
	w.createIfAbsent(layout.StateTable, w.sql.Render("no state", nil))
	w.assert("What a newer idunify or someone else wrote is left alone.", append(problems,
		w.sql.Render("problem: a newer format", w.schemaCheck()), w.sql.Render("problem: lost erased people", w.schemaCheck()))...)
}

// assertFilesUnchanged comes after the last read of the sources. Files are read without a copy, so each read must have given the same rows.
func (w *writer) assertFilesUnchanged() {
	var problems []string
	for _, table := range w.Config.SourceTables() {
		if w.Sources.Of(table).IsViewOfFiles() {
			problems = append(problems, w.sql.Render("problem: changed files", struct{ Alias, Catalog string }{table.Alias, layout.MemoryCatalog}))
		}
	}
	if problems != nil {
		w.assert("All steps must have read the same files.", problems...)
	}
}

func (w *writer) assertConverged(loop plan.Step) {
	w.assert("A graph that has not converged is never published.", w.sql.Render("problem: unsettled values", struct {
		Subject string
		Passes  int
		Count   query.Relation
	}{loop.Repeats.Subject, loop.Repeats.Planned, w.sql.Define("counted", "", string(loop.SQL))}))
}
