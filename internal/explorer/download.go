package explorer

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"

	"github.com/idunify/idunify/internal/explain"
)

// DownloadURL gives all that a request for access needs. If the group may be several people, it is a page that says so.
func (view *personView) DownloadURL() string {
	query := url.Values{"id": {view.ID}, "of": {view.Of.Name}}
	if view.MayBeSeveral() {
		return "/download?" + query.Encode()
	}
	return rowsURL(query)
}

// MayBeSeveral reports whether the group has several values of the first key.
func (view *personView) MayBeSeveral() bool {
	return len(view.Values) > 1 && view.Values[1].Key == view.Of.Keys[0].Name
}

func rowsURL(person url.Values) string {
	query := maps.Clone(person)
	query.Set("rows", "true")
	return "/api/profile?" + query.Encode()
}

type severalView struct{ Finding, PersonURL, WholeGroupURL string }

// download shows why the API refuses a person's rows, which a browser would not. If it doesn't, this leads to them.
func (v *visit) download(ctx context.Context) (page, error) {
	_, err := v.findProfile(ctx, true)
	several, isSeveral := errors.AsType[*explain.SeveralPeopleError](err)
	if !isSeveral {
		return page{SeeOther: rowsURL(v.query)}, err
	}
	wholeGroup := maps.Clone(v.query)
	wholeGroup.Set("whole_group", "true")
	view := severalView{several.Finding, "/person?" + v.query.Encode(), rowsURL(wholeGroup)}
	return page{Status: http.StatusConflict, Title: severalTitle, Content: render("several.html", view)}, nil
}
