package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/published"
)

// maxCompared is how many tables fit across the overlap matrix.
const maxCompared = 10

// tableFacts is what one table, or all of them, gave to an id.
type tableFacts struct {
	Name string
	// HasRows is false for an ancestor's table, whose rows don't get this id.
	HasRows                            bool
	Rows, WithoutID, KeyValues, People int64
	// Shared counts its people who are also in each of the compared tables.
	Shared []int64
	// Place counts the compared tables from 1.
	Place  int
	number int
}

// tableCount is a query's row: a table's number and two numbers about it.
type tableCount struct {
	table         int
	first, second int64
}

func (c *tableCount) fields() []any { return []any{&c.table, &c.first, &c.second} }

func (s *section) readTables(ctx context.Context) error {
	facts := map[int]*tableFacts{0: &s.Total}
	s.TableFacts = make([]tableFacts, len(s.AllTables))
	for i, table := range s.AllTables {
		s.TableFacts[i] = tableFacts{Name: table.Alias, number: table.Number}
		facts[table.Number] = &s.TableFacts[i]
	}
	if err := s.countRows(ctx, facts); err != nil {
		return err
	}
	values, err := published.Ask(ctx, s.Result, "report key values", s.Result, func(c *tableCount) []any { return c.fields()[:2] })
	if err != nil {
		return err
	}
	for _, count := range values {
		if facts[count.table] == nil {
			return &published.StaleError{Reason: s.Name + " was published with other tables"}
		}
		facts[count.table].KeyValues = count.first
	}
	return s.readOverlap(ctx, facts)
}

func (s *section) countRows(ctx context.Context, facts map[int]*tableFacts) error {
	for _, table := range s.Tables {
		enriched, err := s.Enriched(table, s.Name)
		if err != nil {
			return err
		}
		counts, err := published.Ask(ctx, s.Result, "report rows", struct {
			Number       int
			ID, Enriched string
		}{table.Number, s.Name, enriched.SQL()}, (*tableCount).fields)
		if err != nil {
			return err
		}
		for _, sum := range []*tableFacts{facts[table.Number], &s.Total} {
			sum.HasRows, sum.Rows, sum.WithoutID = true, sum.Rows+counts[0].first, sum.WithoutID+counts[0].first-counts[0].second
		}
		if counts[0].first > counts[0].second {
			if err := s.countReasons(ctx, table, counts[0].first-counts[0].second); err != nil {
				return err
			}
		}
	}
	return nil
}

// reasons counts the rows without an id by what they hold.
type reasons struct{ Blocked, Invalid, NoKey int64 }

func (s *section) countReasons(ctx context.Context, table *config.Table, withoutID int64) error {
	rows, err := s.ReadKeyedRows(ctx, s.ID, table)
	if err != nil {
		return err
	}
	data := struct {
		published.KeyedRows
		ID, Blocked  string
		BlockedValue keyexpr.Stored
	}{KeyedRows: rows, ID: s.Name, BlockedValue: keyexpr.Renumbered("id_key_type", "id", s.ID, s.ID)}
	if s.Has(s.Output(config.BlockedKeys)) {
		data.Blocked = s.Table(config.BlockedKeys)
	}
	counts, err := published.Ask(ctx, s.Result, "report reasons", data, func(c *tableCount) []any { return c.fields()[1:] })
	if err != nil {
		return err
	}
	blocked, withText := counts[0].first, counts[0].second
	s.Reasons = reasons{s.Reasons.Blocked + blocked, s.Reasons.Invalid + withText - blocked, s.Reasons.NoKey + withoutID - withText}
	return nil
}

// readOverlap counts each table's people, and those that the tables with most key values share.
func (s *section) readOverlap(ctx context.Context, facts map[int]*tableFacts) error {
	compared := slices.SortedStableFunc(slices.Values(s.TableFacts), func(a, b tableFacts) int { return cmp.Compare(b.KeyValues, a.KeyValues) })
	compared = compared[:min(len(compared), maxCompared)]
	slices.SortFunc(compared, func(a, b tableFacts) int { return a.number - b.number })
	var numbers []string
	for _, table := range compared {
		numbers = append(numbers, fmt.Sprint(table.number))
	}
	pairs, err := published.Ask(ctx, s.Result, "report overlap", struct {
		*published.Result
		Compared string
	}{s.Result, strings.Join(numbers, ", ")}, (*tableCount).fields)
	shared := map[[2]int]int64{}
	for _, pair := range pairs {
		shared[[2]int{pair.table, int(pair.first)}] = pair.second
	}
	for _, table := range s.AllTables {
		facts[table.Number].People = shared[[2]int{table.Number, table.Number}]
	}
	for _, table := range compared {
		row := *facts[table.number]
		row.Place = len(s.Compared) + 1
		for _, other := range compared {
			row.Shared = append(row.Shared, shared[[2]int{table.number, other.number}])
		}
		s.Compared = append(s.Compared, row)
	}
	return err
}
