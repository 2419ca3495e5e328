// Package report writes one self-contained HTML page on the quality of a published result.
package report

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
)

// Page is a report, ready to be written.
type Page struct {
	Name, Schema string
	Redacted     bool
	LastRun      *state.PastRun
	Sections     []*section
	// PersonURL, if set, makes a link of each id.
	PersonURL func(id *config.ID, value string) string
}

// Read gathers a report. With redact, the page never holds a key value or an id.
func Read(ctx context.Context, e *engine.Engine, schema layout.Schema, u *config.Unification, redact bool) (*Page, error) {
	output := store.New(e, schema)
	listing, err := output.List(ctx)
	if err != nil {
		return nil, err
	}
	current, err := output.Read(ctx, listing)
	if err != nil {
		return nil, err
	}
	page, runs := &Page{Name: u.Name, Schema: schema.Name, Redacted: redact}, current.PastRuns()
	if len(runs) > 0 {
		page.LastRun = &runs[0]
	}
	for _, id := range u.IDs {
		result, err := published.Open(ctx, e, schema, id)
		if err != nil {
			return nil, err
		}
		s := &section{Result: result, redact: redact, runs: runs}
		for _, read := range []func(context.Context) error{s.readSizes, s.readTables, s.readLargest, s.readBlocked, s.readHistory} {
			if err := read(ctx); err != nil {
				return nil, err
			}
		}
		page.Sections = append(page.Sections, s)
	}
	return page, nil
}

func share(part, whole int64) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// wholePercent fits a narrow cell. Like percent, it never rounds a few to none, nor most to all.
func wholePercent(part, whole int64) string {
	switch rounded := math.Round(share(part, whole)); {
	case rounded == 0 && part > 0:
		return "<1"
	case rounded == 100 && part < whole:
		return "99"
	default:
		return fmt.Sprint(rounded)
	}
}

// percent never rounds a few to none, nor most to all.
func percent(part, whole int64) string {
	switch value := share(part, whole); {
	case part > 0 && value < 0.1:
		return "<0.1%"
	case part < whole && value > 99.9:
		return ">99.9%"
	default:
		return fmt.Sprintf("%.1f%%", value)
	}
}

// Write writes the HTML.
func (p *Page) Write(w io.Writer) error { return parsePage().Execute(w, p) }

// WriteContent writes the report as a part of another page, which must have the Style.
func (p *Page) WriteContent(w io.Writer) error { return parsePage().ExecuteTemplate(w, "content", p) }

// Style is the report's style sheet.
func Style() string { return pageStyle }

func parsePage() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"number":       humanize.Comma,
		"wholePercent": wholePercent, "percent": percent,
		"printable": diag.Printable,
		"moment":    func(t time.Time) string { return t.Format("2006-01-02 15:04 UTC") },
		"mean":      func(sum, count int64) string { return fmt.Sprintf("%.2f", share(sum, count)/100) },
		"shade":     func(part, whole int64) string { return fmt.Sprintf("%.0f", share(part, whole)*0.45) },
		"style":     func() template.CSS { return template.CSS(pageStyle) }, // our own file
	}).Parse(pageSource))
}
