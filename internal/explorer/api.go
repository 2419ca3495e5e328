package explorer

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/profile"
)

// serveProfile gives what `profile --json` prints.
func (x *Explorer) serveProfile(w http.ResponseWriter, r *http.Request) {
	var found *profile.Profile
	failure := x.visit(r, func(v *visit) (err error) {
		found, err = v.findProfile(r.Context(), v.query.Get("rows") == "true")
		return err
	})
	if failure != nil {
		x.refuse(w, r, failure)
		return
	}
	writeJSON(w, http.StatusOK, found)
}

func (v *visit) findProfile(ctx context.Context, withRows bool) (*profile.Profile, error) {
	id, question, err := v.askedPerson()
	if err != nil {
		return nil, err
	}
	result, err := v.open(ctx, id)
	if err != nil {
		return nil, err
	}
	from, err := profile.Open(ctx, v.config, result)
	if err != nil {
		return nil, err
	}
	return profile.Find(ctx, from, profile.Request{
		Names: []explain.Question{question}, Rows: withRows, WholeGroup: v.query.Get("whole_group") == "true",
		Pins: func() (explain.Pins, error) { return v.source.Pins(ctx, result) },
	})
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the client has gone
}
