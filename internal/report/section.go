package report

import (
	"context"
	"fmt"
	"html/template"
	"math/bits"
	"slices"
	"time"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/state"
)

// section is the report on one id.
type section struct {
	*published.Result
	redact bool
	runs   []state.PastRun

	// Known people have a value of another key than the last, and Anonymous ones don't.
	Known, Anonymous int64
	Reasons          reasons
	Total            tableFacts
	TableFacts       []tableFacts
	// Compared are the tables whose overlap is shown.
	Compared   []tableFacts
	KeyFacts   []keyFacts
	SizeChart  template.HTML
	Suspicious bool
	Largest    []largeGroup
	Blocked    []blockedValue
	AllBlocked int64
	Unsettled  []int64
	History    []pastRun
	IDsChart   template.HTML
}

// query is the data of the templates that list the first of something.
type query struct {
	*published.Result
	Limit int
	Kinds []string
}

// keyFacts counts the people who have values of one key.
type keyFacts struct {
	Name                          string
	Values, People, Several, Most int64
}

func (s *section) readSizes(ctx context.Context) error {
	type count struct {
		key          int
		size, groups int64
	}
	counts, err := published.Ask(ctx, s.Result, "report sizes", s.Result, func(c *count) []any { return []any{&c.key, &c.size, &c.groups} })
	if err != nil {
		return err
	}
	keys, sizes := make([]keyFacts, len(s.Keys)+1), map[int64]int64{}
	for i, key := range s.Keys {
		keys[i+1].Name = key.Name
	}
	for _, c := range counts {
		key := &keys[c.key]
		key.Values, key.People, key.Most = key.Values+c.size*c.groups, key.People+c.groups, max(key.Most, c.size)
		if c.size > 1 {
			key.Several += c.groups
		}
		if c.key == 0 {
			sizes[c.size] = c.groups
		}
	}
	s.Total.People, s.KeyFacts, s.Suspicious = keys[0].People, keys[1:], group.Suspicious(sizes)
	known, err := published.Ask(ctx, s.Result, "report known", s.Result, func(people *int64) []any { return []any{people} })
	if err != nil {
		return err
	}
	s.Known, s.Anonymous = known[0], s.Total.People-known[0]
	s.SizeChart, err = barChart(sizeClasses(sizes))
	return err
}

// sizeClasses are 1, 2, 3–4, 5–8 and so on.
func sizeClasses(sizes map[int64]int64) (labels []string, groups []float64) {
	for size, count := range sizes {
		class := bits.Len64(uint64(size - 1))
		for n := len(labels); n <= class; n++ {
			label := fmt.Sprint(1 << n)
			if n > 1 {
				label = fmt.Sprintf("%d–%s", 1<<(n-1)+1, label)
			}
			labels, groups = append(labels, label), append(groups, 0)
		}
		groups[class] += float64(count)
	}
	return labels, groups
}

// shownValue is a key value, whose text is empty in a redacted report.
type shownValue struct{ Key, Text string }

func (s *section) show(value group.Value) shownValue {
	if s.redact {
		value.Text = ""
	}
	return shownValue{s.Keys[value.Key-1].Name, diag.Shortened(value.Text)}
}

type largeGroup struct {
	ID      string
	Leader  shownValue
	Size    int64
	WasRead bool
	Cuts    []cut
}

type cut struct {
	Value            shownValue
	Pieces, Detached int64
	Remedy           remedy
	Fix              string
}

func (s *section) readLargest(ctx context.Context) error {
	const groupsShown, cutsShown = 5, 2
	headings, err := published.Ask(ctx, s.Result, "report largest", query{Result: s.Result, Limit: groupsShown}, (*published.Heading).Fields)
	if err != nil {
		return err
	}
	groups, err := s.Groups(ctx, headings...)
	for i, g := range groups {
		large := largeGroup{Leader: s.show(headings[i].Leader), Size: headings[i].Size, WasRead: g != nil}
		// An id is a hash of its leader, so it would confirm a guess.
		if !s.redact {
			large.ID = headings[i].ID
		}
		var cuts []group.Cut
		if g != nil {
			cuts = g.Cuts()
		}
		for _, c := range cuts[:min(len(cuts), cutsShown)] {
			// Beside one that holds the group together, a value that holds little is no suspect.
			if 2*c.Detached < cuts[0].Detached {
				break
			}
			shown := cut{Value: s.show(c.Value), Pieces: int64(c.Pieces), Detached: int64(c.Detached)}
			shown.Remedy, shown.Fix = s.advise(g, c.Value)
			if s.redact && shown.Remedy == listIt {
				shown.Fix = ""
			}
			large.Cuts = append(large.Cuts, shown)
		}
		s.Largest = append(s.Largest, large)
	}
	return err
}

type blockedValue struct {
	Value shownValue
	Links int64
}

func (s *section) readBlocked(ctx context.Context) error {
	const shown = 20
	if !s.Has(s.Output(config.BlockedKeys)) {
		return nil
	}
	type row struct {
		value group.Value
		links int64
	}
	rows, err := published.Ask(ctx, s.Result, "report blocked", query{Result: s.Result, Limit: shown}, func(r *row) []any {
		return []any{&r.value.Key, &r.value.Text, &r.links, &s.AllBlocked}
	})
	for _, r := range rows {
		s.Blocked = append(s.Blocked, blockedValue{s.show(r.value), r.links})
	}
	return err
}

type pastRun struct {
	Time                                    time.Time
	Mode                                    string
	People, Merged, Split, Renamed, Removed int64
	seconds                                 int64
}

func (s *section) readHistory(ctx context.Context) (err error) {
	const shown = 30
	if len(s.runs) > 0 {
		s.Unsettled = s.runs[0].IDs[s.Name].Unsettled
	}
	for _, output := range []config.Output{config.ResultStats, config.Changes} {
		if !s.Has(s.Output(output)) {
			return published.Missing(s.Output(output))
		}
	}
	s.History, err = published.Ask(ctx, s.Result, "report history", query{s.Result, shown, []string{"merge", "split", "rename", "removed"}},
		func(r *pastRun) []any {
			return []any{&r.seconds, &r.People, &r.Merged, &r.Split, &r.Renamed, &r.Removed}
		})
	var days []string
	var people []float64
	for i := range slices.Backward(s.History) {
		past := &s.History[i]
		past.Time = time.Unix(past.seconds, 0).UTC()
		if j := slices.IndexFunc(s.runs, func(run state.PastRun) bool { return run.Time.Equal(past.Time) }); j >= 0 {
			past.Mode = s.runs[j].Mode
		}
		days, people = append(days, past.Time.Format("Jan 2")), append(people, float64(past.People))
	}
	if err == nil && len(days) > 1 {
		s.IDsChart, err = lineChart(days, people)
	}
	return err
}
