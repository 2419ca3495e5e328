// Package plan is what the planner makes and the runner executes: named tasks of SQL, and their order.
package plan

import "strings"

// Step is one statement, or several that run as one transaction.
type Step struct {
	SQL []string
	// Builds is the table that the step creates, which must be dropped before the step is tried again.
	Builds string
	Write  Write
}

// Write says what kind of table a step builds, so that the engine can write it as cheaply as that allows.
type Write int

// The kinds of table.
const (
	NoWrite Write = iota
	Output
	KeyedOutput // a row for each key value, so its texts hardly repeat
	Scratch     // never published
)

// Statement is a step that builds nothing, and does no harm if it runs twice.
func Statement(sql string) Step { return Step{SQL: []string{sql}} }

// Task is a series of steps that may start once the tasks named in After have ended.
type Task struct {
	Name  string
	After []string
	Steps []Step
	// Loop is set instead of Steps on the task that repeats until a graph converges.
	Loop *Loop
}

// Loop is the statements of pass n, from 1.
type Loop struct {
	ID      string
	Planned int
	Setting string // the config field that Planned comes from
	Pass    func(n int) []Step
	// Check is a query for the number of values that are unsettled, and the number of leaders.
	Check func(n int) string
	// Finish hands the last pass to the tasks that follow.
	Finish func(n int) []Step
}

// Script is a plan whose loops are unrolled, so that any SQL client can run it from top to bottom.
type Script struct {
	Header []string // lines of comment
	Tasks  []Task
}

// Statements returns the task's SQL as a script has it, without the closing semicolons.
func (t Task) Statements() []string {
	var statements []string
	for _, step := range t.Steps {
		if len(step.SQL) > 1 {
			statements = append(append(append(statements, "BEGIN TRANSACTION"), step.SQL...), "COMMIT")
		} else {
			statements = append(statements, step.SQL...)
		}
	}
	return statements
}

// SQL returns the task as part of a script.
func (t Task) SQL() string {
	var sql strings.Builder
	sql.WriteString("-- ==== " + t.Name + " ====\n")
	for _, statement := range t.Statements() {
		sql.WriteString("\n" + statement + ";\n")
	}
	return sql.String()
}
