package explorer

import (
	"encoding/json"
	"net/http"

	"github.com/idunify/idunify/internal/profile"
)

// serveProfile gives what `profile --json` prints.
func (x *Explorer) serveProfile(w http.ResponseWriter, r *http.Request) {
	var found *profile.Profile
	failure := x.visit(r, func(v *visit) error {
		id, question, err := v.askedPerson()
		if err != nil {
			return err
		}
		result, err := v.open(r.Context(), id)
		if err != nil {
			return err
		}
		found, err = profile.Find(r.Context(), x.config, result, question, profile.Options{Rows: v.query.Get("rows") == "true"})
		return err
	})
	if failure != nil {
		x.refuse(w, r, failure)
		return
	}
	writeJSON(w, http.StatusOK, found)
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the client has gone
}
