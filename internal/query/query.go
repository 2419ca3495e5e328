// Package query puts statements together from templates and named subqueries, so that each reads from top to bottom.
package query

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/templates"
)

// Relation is what may follow FROM: a table's name, a plan.Table's placeholder, or a placeholder that Define returned.
type Relation string

// Of is the relation of a table that the run builds.
func Of(table plan.Table) Relation { return Relation(table.String()) }

// Table is the reverse of Of.
func (r Relation) Table() plan.Table { return plan.SQL(r).Tables()[0] }

// Scope renders templates, and remembers the subqueries that they may refer to.
type Scope struct {
	templates.Set
	subqueries []subquery
}

type subquery struct {
	name, comment, body string
	columns             []string // nil if the body names them
	size                Size
}

// NewScope starts a scope without subqueries.
func NewScope(set templates.Set) *Scope { return &Scope{Set: set} }

var (
	reference = regexp.MustCompile("\x00subquery (\\d+)\x00")
	// ownName finds the subqueries that a template names itself, in a WITH on a line of its own.
	ownName = regexp.MustCompile(`(?m)^(\w+) (?:\(.*\) )?AS \(`)
)

// Define names a SELECT. Each statement that refers to the result gets it as a WITH query, under a comment if there is one.
func (s *Scope) Define(name, comment, body string) Relation {
	return s.add(subquery{name: name, comment: comment, body: body})
}

// DefineValues names rows of literals.
func (s *Scope) DefineValues(name string, columns []string, rows [][]string) Relation {
	return s.add(subquery{name: name, body: s.Render("values", rows), columns: columns})
}

func (s *Scope) add(defined subquery) Relation {
	defined.size = s.Size(defined.body)
	s.subqueries = append(s.subqueries, defined)
	return Relation(fmt.Sprintf("\x00subquery %d\x00", len(s.subqueries)-1))
}

// Complete puts the subqueries that a SELECT refers to in front of it, each after those that it refers to in turn.
func (s *Scope) Complete(body string) string {
	w := with{scope: s, names: map[int]string{}, taken: map[string]bool{}}
	rest, hasOwn := strings.CutPrefix(body, "WITH\n")
	for _, match := range ownName.FindAllStringSubmatch(rest, -1) {
		w.taken[match[1]] = true
	}
	rest = w.resolve(rest)
	switch definitions := strings.Join(w.definitions, ",\n"); {
	case definitions == "":
		return body
	case hasOwn:
		return "WITH\n" + definitions + ",\n" + rest
	default:
		return "WITH\n" + definitions + "\n" + rest
	}
}

// Statement renders a template and completes it.
func (s *Scope) Statement(template string, data any) string {
	return s.Complete(s.Render(template, data))
}

// with is the WITH clause of one statement.
type with struct {
	scope       *Scope
	definitions []string
	names       map[int]string
	taken       map[string]bool
}

// resolve replaces references by names, and defines those that are new.
func (w *with) resolve(sql string) string {
	return reference.ReplaceAllStringFunc(sql, func(found string) string {
		number := referenced(found)
		if w.names[number] == "" {
			w.define(number)
		}
		return w.names[number]
	})
}

func (w *with) define(number int) {
	defined := w.scope.subqueries[number]
	body := w.resolve(defined.body)
	name := dialect.Identifier(Unique(defined.name, w.taken))
	definition := name
	if defined.columns != nil {
		definition += " (" + strings.Join(defined.columns, ", ") + ")"
	}
	definition += " AS " + w.scope.Render("bracketed", body)
	if defined.comment != "" {
		definition = "-- " + defined.comment + "\n" + definition
	}
	w.names[number], w.definitions = name, append(w.definitions, definition)
}

func referenced(placeholder string) int {
	number, _ := strconv.Atoi(reference.FindStringSubmatch(placeholder)[1]) // Define wrote it
	return number
}

// Unique takes a name. If it is taken already, it gets underscores at its end.
func Unique(name string, taken map[string]bool) string {
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}
