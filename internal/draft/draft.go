// Package draft writes a first config for tables that have none.
//
// The engine samples and counts each table. Each column, and each place inside one, is then a field, whose name and values
// make a claim about what it is. Claims are tested against the other identifiers in the same rows, and those that hold become keys.
package draft

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
)

// Draft is a config, with a summary of it.
type Draft struct {
	YAML string
	// Keys are the keys' names, best first, and Tables the aliases.
	Keys, Tables []string
	Master       string
	// Doubts is how many columns went in as comments.
	Doubts int
	// LeftOut says of each table that is not in the config why not.
	LeftOut []string
}

// Source is a set of tables.
type Source struct {
	name    string // from which the config takes its own
	title   string // for messages
	tables  []*table
	leftOut []string
}

// IsEmpty reports whether nothing was found that could be a table.
func (s *Source) IsEmpty() bool { return s.tables == nil && s.leftOut == nil }

func (s *Source) leaveOut(table, why string) {
	s.leftOut = append(s.leftOut, fmt.Sprintf("%s is left out: %s", table, why))
}

// Write drafts a config. It gives diag.Problems if no table has an identifier.
func (s *Source) Write(ctx context.Context, e *engine.Engine) (*Draft, error) {
	var tables []*table
	var pins *table
	for _, t := range s.tables {
		err := t.profile(ctx, e)
		switch {
		case err != nil && (ctx.Err() != nil || engine.IsTransient(err)):
			return nil, err
		case err != nil:
			s.leaveOut(t.name, "it can't be read: "+err.Error())
		case t.sampled == 0:
			s.leaveOut(t.name, "it has no rows")
		case t.holdsPins() && pins == nil:
			pins = t
		default:
			tables = append(tables, t)
		}
	}
	keys := findKeys(tables)
	tables = s.withIdentifiers(tables, keys)
	if len(tables) == 0 {
		return nil, s.noIdentifier()
	}
	return s.document(e.SQL, tables, keys, pins)
}

// withIdentifiers leaves out the tables that hold no key.
func (s *Source) withIdentifiers(tables []*table, keys []*key) (kept []*table) {
	for _, t := range tables {
		if len(t.uses(keys)) > 0 {
			kept = append(kept, t)
			continue
		}
		why := []string{"no identifier of a person was found in it"}
		for _, f := range t.fields {
			if f.doubt != "" {
				why = append(why, f.place()+": "+f.doubt)
			}
		}
		s.leaveOut(t.name, strings.Join(why[:min(len(why), 6)], "; "))
	}
	return kept
}

func (s *Source) noIdentifier() error {
	var problems diag.Problems
	problems.Add(diag.Position{}, "a table needs a column of emails, phone numbers, customer numbers or cookies",
		"no table in %s has an identifier, so nothing was written", s.title)
	for _, why := range s.leftOut {
		problems.Add(diag.Position{}, "", "%s", why)
	}
	return problems
}

// where returns the items that pass a test, in a slice of their own.
func where[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// share is 0 of nothing.
func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// percentile is 0 for no numbers.
func percentile[T int | float64](numbers []T, percent int) T {
	if len(numbers) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(numbers))[(len(numbers)-1)*percent/100]
}
