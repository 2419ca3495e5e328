package explorer

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/profile"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/state"
)

type homeView struct {
	IDs     []*config.ID
	LastRun *state.PastRun
}

func (v *visit) home(ctx context.Context) (page, error) {
	current, err := v.state(ctx)
	view := homeView{IDs: v.config.IDs}
	if runs := current.PastRuns(); len(runs) > 0 {
		view.LastRun = &runs[0]
	}
	return page{Title: "Find a person", Content: render("home.html", view)}, err
}

// match is a person whom a search has found.
type match struct {
	explain.Person
	// Key is "" if the text was an id.
	Key, URL string
}

type searchView struct {
	ID      *config.ID
	Sought  string
	Matches []match
	Misses  []*explain.NobodyError
	// Successors are what became of the text, if it once was an id.
	Successors []profile.Change
}

// search tries a text as a value of each key and as an id. KEY=VALUE tries only that key.
func (v *visit) search(ctx context.Context) (page, error) {
	typed := strings.ToValidUTF8(v.query.Get("q"), "?")
	trimmed := strings.TrimSpace(typed)
	if trimmed == "" {
		return page{SeeOther: "/"}, nil
	}
	id, err := v.config.FindID(v.query.Get("of"))
	if err != nil {
		return page{}, err
	}
	result, err := v.open(ctx, id)
	if err != nil {
		return page{}, err
	}
	view, err := findAll(ctx, result, typed)
	// Pasting often brings spaces along.
	if err == nil && view.Matches == nil && trimmed != typed {
		view, err = findAll(ctx, result, trimmed)
	}
	switch {
	case err != nil:
		return page{}, err
	case view.Matches == nil:
		return nobodyPage(ctx, result, view)
	case len(view.Matches) == 1:
		return page{SeeOther: view.Matches[0].URL}, nil
	}
	return page{Title: "Several people match", ID: id, Content: render("matches.html", view)}, nil
}

// reading is one way to understand a text.
type reading struct {
	key, text string // no key for an id
	question  explain.Question
}

func readingsOf(id *config.ID, text string) []reading {
	if question, err := explain.ParseQuestion(id, text); err == nil {
		key, value, _ := strings.Cut(text, "=")
		return []reading{{key, value, question}}
	}
	var readings []reading
	for _, key := range id.Keys {
		if question, err := explain.ParseQuestion(id, key.Name+"="+text); err == nil {
			readings = append(readings, reading{key.Name, text, question})
		}
	}
	return append(readings, reading{"", text, explain.AboutID(text)})
}

func findAll(ctx context.Context, result *published.Result, text string) (searchView, error) {
	const lookUpsAtOnce = 4
	readings := readingsOf(result.ID, text)
	people, failures := make([]explain.Person, len(readings)), make([]error, len(readings))
	var lookUps errgroup.Group
	lookUps.SetLimit(lookUpsAtOnce)
	for i, one := range readings {
		lookUps.Go(func() error {
			people[i], failures[i] = explain.FindPerson(ctx, result, one.question)
			return nil
		})
	}
	_ = lookUps.Wait() // each failure is judged below
	view := searchView{ID: result.ID, Sought: readings[0].text}
	for i, one := range readings {
		miss, isMiss := errors.AsType[*explain.NobodyError](failures[i])
		switch {
		case isMiss:
			view.Misses = append(view.Misses, miss)
		case failures[i] != nil:
			return view, failures[i]
		case slices.ContainsFunc(view.Matches, func(m match) bool { return m.ID == people[i].ID }):
		case one.key == "":
			view.Matches = append(view.Matches, match{people[i], "", personURL(result.ID, one.text)})
		default:
			view.Matches = append(view.Matches, match{people[i], one.key, valueURL(result.ID, one.key, one.text)})
		}
	}
	return view, nil
}

func nobodyPage(ctx context.Context, result *published.Result, view searchView) (_ page, err error) {
	const successorsShown = 20
	if result.Has(result.Output(config.Changes)) {
		view.Successors, err = published.Ask(ctx, result, "successors of id", struct {
			*published.Result
			Previous string
			Limit    int
		}{result, view.Sought, successorsShown}, func(c *profile.Change) []any { return []any{&c.Time, &c.Kind, &c.PreviousID, &c.NewID} })
	}
	return page{Status: http.StatusNotFound, Title: "Nobody was found", ID: result.ID, Content: render("nobody.html", view)}, err
}
