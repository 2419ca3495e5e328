package explorer

import (
	"errors"
	"net/http"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/profile"
	"github.com/idunify/idunify/internal/published"
)

// problem is why a request has no answer. Its JSON is the API's.
type problem struct {
	Status int    `json:"-"`
	Title  string `json:"error"`
	Advice string `json:"-"`
	Detail string `json:"detail,omitempty"`
	// Passes says that waiting is all it takes, so the page tries again by itself.
	Passes bool `json:"-"`
}

func (p *problem) Error() string { return p.Title }

const (
	secondsBetweenTries = "10"
	severalTitle        = "This may be several people"
)

// problemOf words an error for someone who doesn't run the engine.
func problemOf(err error, connected bool) *problem {
	if known, isProblem := errors.AsType[*problem](err); isProblem {
		return known
	}
	_, busy := errors.AsType[*engine.BusyError](err)
	_, stale := errors.AsType[*published.StaleError](err)
	_, nobody := errors.AsType[*explain.NobodyError](err)
	several, isSeveral := errors.AsType[*explain.SeveralPeopleError](err)
	_, unclear := errors.AsType[*profile.UnclearError](err)
	_, wrong := errors.AsType[diag.Problems](err)
	p := &problem{Status: http.StatusServiceUnavailable, Detail: err.Error()}
	switch {
	case busy:
		p.Title, p.Advice, p.Passes = "A run is under way", "It has the database to itself until it ends. This page will try again by itself.", true
	case !connected || engine.IsTransient(err):
		p.Title, p.Advice = "The engine can't be reached", "Try again in a moment. If it lasts, pass this on to whoever runs the engine."
	case stale:
		p.Title, p.Advice = "The result is not there yet", "No run has published it with this config."
	case nobody:
		p.Status, p.Title = http.StatusNotFound, "Nobody was found"
	case isSeveral:
		p.Status, p.Title, p.Detail = http.StatusConflict, severalTitle, several.Finding+"\nIf they are one person, add whole_group=true."
	case unclear:
		p.Status, p.Title = http.StatusConflict, severalTitle
	case wrong:
		p.Status, p.Title = http.StatusBadRequest, "This address is not right"
	default:
		p.Status, p.Title, p.Advice = http.StatusBadGateway, "The engine could not answer", "Try again. If it lasts, pass this on to whoever runs the engine."
	}
	return p
}

// refuse answers a program in JSON, and a browser with a page.
func (x *Explorer) refuse(w http.ResponseWriter, r *http.Request, p *problem) {
	if p.Passes {
		w.Header().Set("Retry-After", secondsBetweenTries)
	}
	if strings.HasPrefix(r.URL.Path, "/api/") {
		writeJSON(w, p.Status, p)
		return
	}
	if p.Passes {
		w.Header().Set("Refresh", secondsBetweenTries)
	}
	x.writePage(w, r, page{Status: p.Status, Title: p.Title, Content: render("problem.html", p)})
}
