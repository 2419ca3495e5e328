package explorer

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

// visit is one request, with the engine open.
type visit struct {
	*Explorer
	request *http.Request
	query   url.Values
	engine  *engine.Engine
	schema  layout.Schema
}

// visit opens the engine for as long as work takes. Work must not write to the client, who may be slow.
func (x *Explorer) visit(r *http.Request, work func(*visit) error) *problem {
	if x.source.IsFile {
		if err := x.turns.take(r.Context()); err != nil {
			return problemOf(err, false)
		}
		defer x.turns.end()
	}
	connected := false
	err := x.source.Open(r.Context(), func(e *engine.Engine, schema layout.Schema) error {
		connected = true
		return work(&visit{x, r, r.URL.Query(), e, schema})
	})
	if err != nil {
		return problemOf(err, connected)
	}
	return nil
}

func (v *visit) open(ctx context.Context, id *config.ID) (*published.Result, error) {
	return published.Open(ctx, v.engine, v.schema, id)
}

// state is nil before the first run.
func (v *visit) state(ctx context.Context) (*state.State, error) {
	output := store.New(v.engine, v.schema)
	listing, err := output.List(ctx)
	if err != nil {
		return nil, err
	}
	return output.Read(ctx, listing)
}

// askedPerson reads id=VALUE, or key=KEY&value=VALUE. Without of=NAME, it asks the first id that has the key or is it.
func (v *visit) askedPerson() (*config.ID, explain.Question, error) {
	id, err := v.config.FindID(v.query.Get("of"))
	key := v.query.Get("key")
	switch {
	case err != nil:
		return nil, explain.Question{}, err
	case v.query.Get("id") != "":
		return id, explain.AboutID(strings.ToValidUTF8(v.query.Get("id"), "?")), nil
	case key == "" || strings.Contains(key, "=") || !v.query.Has("value"):
		return nil, explain.Question{}, diag.Errorf("name a person: ?key=%s&value=..., or ?id=...", id.Keys[0].Name)
	}
	candidates, pair := v.config.IDs, key+"="+v.query.Get("value")
	if v.query.Get("of") != "" {
		candidates = nil
	}
	for _, candidate := range candidates {
		if question, err := explain.ParseQuestion(candidate, pair); err == nil {
			return candidate, question, nil
		}
	}
	question, err := explain.ParseQuestion(id, pair)
	return id, question, err
}

func personURL(id *config.ID, value string) string {
	return "/person?" + url.Values{"id": {value}, "of": {id.Name}}.Encode()
}

func valueURL(id *config.ID, key, value string) string {
	return "/person?" + url.Values{"key": {key}, "value": {value}, "of": {id.Name}}.Encode()
}
