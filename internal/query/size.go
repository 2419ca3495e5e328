package query

import (
	"regexp"

	"github.com/idunify/idunify/internal/plan"
)

// Size is what a piece of SQL takes of a server's limits on one statement.
type Size struct{ Stages, Text int }

// maxText keeps a statement well below the 1,000,000 characters that Trino and Presto accept.
const maxText = 400_000

// Plus adds two sizes.
func (a Size) Plus(b Size) Size { return Size{a.Stages + b.Stages, a.Text + b.Text} }

// Fits reports whether one statement may be that large.
func (a Size) Fits(maxStages int) bool { return a.Stages <= maxStages && a.Text <= maxText }

var (
	// exchange matches what makes a server read a table or move rows between workers.
	exchange = regexp.MustCompile(`\b(FROM|JOIN|GROUP BY|OVER|DISTINCT)\b`)
	unnest   = regexp.MustCompile(`\bJOIN UNNEST\b`)
)

// Size estimates SQL with the subqueries that it refers to. A server computes those again at each mention.
func (s *Scope) Size(sql string) Size {
	// A script reads each parameter with a subquery.
	const stagesOfParameter, textOfPlaceholder = 2, 150
	parameters := len(plan.SQL(sql).Parameters())
	size := Size{
		Stages: len(exchange.FindAllString(sql, -1)) - len(unnest.FindAllString(sql, -1)) + stagesOfParameter*parameters,
		Text:   len(sql) + textOfPlaceholder*(parameters+len(plan.SQL(sql).Tables())),
	}
	for _, found := range reference.FindAllString(sql, -1) {
		size = size.Plus(s.subqueries[referenced(found)].size)
		size.Stages-- // its FROM reads no table
	}
	return size
}

// Batches parts items into series that fit one statement each. An item that is too large by itself stands alone.
func Batches[T any](items []T, maxStages int, size func(T) Size) [][]T {
	var batches [][]T
	var total Size
	for _, item := range items {
		own := size(item)
		total = total.Plus(own)
		if batches == nil || !total.Fits(maxStages) {
			batches, total = append(batches, nil), own
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], item)
	}
	return batches
}
