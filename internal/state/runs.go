package state

import (
	"encoding/json"
	"time"

	"github.com/idunify/idunify/internal/layout"
)

// PastRun is a run that was published.
type PastRun struct {
	RunID string    `json:"run_id"`
	Time  time.Time `json:"time"`
	layout.Run
}

// PastRuns returns the runs with their records, newest first.
func (s *State) PastRuns() []PastRun {
	runs := []PastRun{}
	for _, row := range s.Runs() {
		past := PastRun{RunID: row.Name, Time: time.Unix(row.Time, 0).UTC()}
		if json.Unmarshal([]byte(row.Detail), &past.Run) != nil {
			past.Reason = "its record is damaged"
		}
		runs = append(runs, past)
	}
	return runs
}
