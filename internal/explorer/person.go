package explorer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/profile"
	"github.com/idunify/idunify/internal/published"
)

const (
	// maxValues is how many key values a page lists, and how many a group may have and be drawn.
	maxValues     = 300
	maxRecentRows = 20
	maxChanges    = 50
)

type personView struct {
	Of *config.ID
	*profile.Profile
	Size int64
	// Found is the key value that led here, as KEY=VALUE. FormerID is set if an id that was merged did.
	Found, FormerID string
	// From and To are the two values that are chosen, as KEY=VALUE.
	From, To string
	Chain    *chainView
	// Drawing is nil if the group is too large.
	Drawing *drawing
	// RowsProblem says why there are no rows to show.
	RowsProblem string
}

func (v *visit) person(ctx context.Context) (page, error) {
	id, question, err := v.askedPerson()
	if err != nil {
		return page{}, err
	}
	result, err := v.open(ctx, id)
	if err != nil {
		return page{}, err
	}
	person, err := explain.FindPerson(ctx, result, question)
	if miss, isMiss := errors.AsType[*explain.NobodyError](err); isMiss {
		return nobodyPage(ctx, result, searchView{ID: id, Sought: strings.ToValidUTF8(cmp.Or(v.query.Get("id"), v.query.Get("value")), "?"), Misses: []*explain.NobodyError{miss}})
	}
	if err != nil {
		return page{}, err
	}
	from, err := profile.Open(ctx, v.config, result)
	if err != nil {
		return page{}, err
	}

	view := &personView{Of: id, Size: person.Size, From: v.query.Get("from"), To: v.query.Get("to")}
	view.noteWayHere(v.query, person)
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() error { return view.readProfile(ctx, from, person.ID) })
	reads.Go(func() (err error) {
		view.Drawing, err = readDrawing(ctx, result, person.Heading)
		return err
	})
	if view.From != "" && view.To != "" {
		reads.Go(func() (err error) {
			view.Chain, err = v.chain(ctx, result, view.From, view.To)
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return page{}, err
	}
	// The title holds no name, since a browser keeps it in its history.
	return page{Title: id.Name + " " + person.ID, ID: id, Content: render("person.html", view)}, nil
}

func (view *personView) noteWayHere(query url.Values, person explain.Person) {
	key, asked := view.Of.Keys[person.Value.Key-1].Name, cmp.Or(query.Get("id"), query.Get("value"))
	switch {
	case query.Get("id") == "" && diag.Fold(query.Get("key")) == key:
		view.Found = key + "=" + person.Value.Text
	case asked != person.ID:
		view.FormerID = asked
	}
}

// readProfile does without the rows if they can't be read until the next run.
func (view *personView) readProfile(ctx context.Context, from profile.Source, id string) (err error) {
	view.Profile, err = profile.Read(ctx, from, id, profile.Options{Rows: true, MaxRows: maxRecentRows, MaxValues: maxValues})
	if stale, isStale := errors.AsType[*published.StaleError](err); isStale {
		view.RowsProblem = stale.Reason
		view.Profile, err = profile.Read(ctx, from, id, profile.Options{MaxValues: maxValues})
	}
	return err
}

// Heading is the person's name or email if a master table has one, and otherwise the best key value.
func (view *personView) Heading() string {
	attributes := map[string]string{}
	for _, master := range slices.Backward(view.Masters) {
		for _, cell := range master.Row.Cells {
			if !cell.IsNull() {
				attributes[cell.Name] = cell.Text()
			}
		}
	}
	best := view.ID
	if len(view.Values) > 0 {
		best = view.Values[0].Value
	}
	inParts := strings.TrimSpace(attributes["first_name"] + " " + cmp.Or(attributes["last_name"], attributes["surname"]))
	return cmp.Or(attributes["name"], attributes["full_name"], inParts, attributes["email"], best)
}

// attributeLines shows an array as a line for each element, and NULL as none.
func attributeLines(cell profile.Cell) []string {
	var elements []json.RawMessage
	if err := json.Unmarshal(cell.JSON, &elements); err != nil {
		return []string{cell.Text()}
	}
	var lines []string
	for _, element := range elements {
		lines = append(lines, profile.Cell{JSON: element}.Text())
	}
	return lines
}

// IsLarge reports whether the page holds only some of the key values.
func (view *personView) IsLarge() bool { return view.Size > maxValues }

// RowCount is how many rows the person has in all tables.
func (view *personView) RowCount() (count int64) {
	for _, table := range view.Rows {
		count += table.Count
	}
	return count
}

type recentRow struct {
	Table string
	profile.Row
}

// RecentRows are the latest of all tables.
func (view *personView) RecentRows() []recentRow {
	var rows []recentRow
	for _, table := range view.Rows {
		for _, row := range table.Rows {
			rows = append(rows, recentRow{table.Name, profile.Row{Time: row.Time, Cells: view.telling(table.Name, row)}})
		}
	}
	slices.SortStableFunc(rows, func(a, b recentRow) int { return profile.LatestFirst(a.Row, b.Row) })
	return rows[:min(len(rows), maxRecentRows)]
}

// telling leaves out the cells that are empty, and the time and the id, which the page shows already.
func (view *personView) telling(alias string, row profile.Row) []profile.Cell {
	table := view.Of.Tables[slices.IndexFunc(view.Of.Tables, func(t *config.Table) bool { return t.Alias == alias })]
	return slices.DeleteFunc(slices.Clone(row.Cells), func(cell profile.Cell) bool {
		return cell.Text() == "" || cell.Name == view.IDName || table.Time.Is(cell.Name)
	})
}

// RecentChanges are the latest changes of the person's ids.
func (view *personView) RecentChanges() []profile.Change {
	return view.Changes[:min(len(view.Changes), maxChanges)]
}

// chooser is the data of a field for one end of a chain.
type chooser struct {
	*personView
	Name, Label, Chosen string
}

// Choosers start with the value that led here.
func (view *personView) Choosers() []chooser {
	return []chooser{{view, "from", "From", cmp.Or(view.From, view.Found)}, {view, "to", "To", view.To}}
}
