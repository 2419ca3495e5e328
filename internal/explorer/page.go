package explorer

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/report"
)

var (
	//go:embed pages/*.html
	pageFiles embed.FS
	//go:embed pages/style.css
	ownStyle string

	// style is part of each page, so that the one that asks for the token needs no further request.
	style = report.Style() + ownStyle

	pages = template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) }, // our own files
		"number": humanize.Comma,
		"count": func(n int64, noun string) string {
			return humanize.Comma(n) + " " + english.PluralWord(int(n), noun, "")
		},
		"printable": diag.Printable,
		"short":     func(text string) string { return diag.Printable(diag.Shortened(text)) },
		"moment":    func(seconds *int64) string { return formatTime(seconds, "2006-01-02 15:04") },
		"day":       func(seconds *int64) string { return formatTime(seconds, time.DateOnly) },
		"seconds":   func(t time.Time) *int64 { return new(t.Unix()) },
		"attribute": attributeLines,
		"join":      strings.Join,
		"colour":    colourOf,
		"personURL": personURL,
		"valueURL":  valueURL,
	}).ParseFS(pageFiles, "pages/*.html"))
)

func formatTime(seconds *int64, layout string) string {
	if seconds == nil {
		return "–"
	}
	return time.Unix(*seconds, 0).UTC().Format(layout)
}

// page is what a view gives to be framed.
type page struct {
	Status  int // 0 for 200
	Title   string
	Content template.HTML
	// ID is the one that the page is about, and that a search from it will ask. It may be nil.
	ID *config.ID
	// SeeOther, if set, is the URL to go to instead.
	SeeOther string
}

// render panics if the data doesn't fit the template, which no input can cause.
func render[T any](name string, data T) template.HTML {
	var html strings.Builder
	if err := pages.ExecuteTemplate(&html, name, data); err != nil {
		panic(fmt.Errorf("rendering %s: %w", name, err))
	}
	return template.HTML(html.String()) // the template has escaped it
}

func (x *Explorer) page(view func(*visit, context.Context) (page, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var shown page
		failure := x.visit(r, func(v *visit) (err error) {
			shown, err = view(v, r.Context())
			return err
		})
		switch {
		case failure != nil:
			x.refuse(w, r, failure)
		case shown.SeeOther != "":
			http.Redirect(w, r, shown.SeeOther, http.StatusSeeOther)
		default:
			x.writePage(w, r, shown)
		}
	})
}

// frame is the data of the template that surrounds each page.
type frame struct {
	page
	// Config is nil for a visitor without the token, who is told nothing of it.
	Config          *config.Unification
	Section, Sought string
}

func (x *Explorer) writePage(w http.ResponseWriter, r *http.Request, shown page) {
	section, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	framed := frame{page: shown, Section: section, Sought: r.URL.Query().Get("q")}
	if shown.Status != http.StatusUnauthorized {
		framed.Config, framed.ID = x.config, cmp.Or(shown.ID, x.config.IDs[0])
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(shown.Status, http.StatusOK))
	_, _ = io.WriteString(w, string(render("frame.html", framed))) // it fails only if the client has gone
}
