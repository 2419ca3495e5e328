package monitor

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/state"
)

func TestMetricsFollowPrometheussConventions(t *testing.T) {
	path, outcome := filepath.Join(t.TempDir(), "run.prom"), outcomeOf(nil)
	outcome.Summary.IDs["person"] = state.IDResult{Count: 2}
	outcome.Summary.Tables["logins"] = state.TableResult{Rows: 3, RowsWithoutID: map[string]int64{"person": 1}}
	outcome.Summary.Tasks = []run.TaskTime{{Name: "people", Seconds: 1}, {Name: "people", Seconds: 2}}
	must(t, WriteMetrics(path, outcome))
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	if problems, err := promlint.New(file).Lint(); err != nil || len(problems) > 0 {
		t.Error(problems, err)
	}
}

func TestTheLastSuccessOutlivesFailures(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.prom")
	must(t, os.WriteFile(path, []byte("not { metrics"), 0o600))
	for night, c := range []struct {
		failure error
		want    float64
	}{{run.ErrGuard, 0}, {nil, 1_800_000_001}, {run.ErrGuard, 1_800_000_001}, {run.ErrNotConverged, 1_800_000_001}, {nil, 1_800_000_004}} {
		outcome := outcomeOf(c.failure)
		outcome.Schema, outcome.Ended = "a\"\\\n", time.Unix(1_800_000_000+int64(night), 0)
		must(t, WriteMetrics(path, outcome))
		if subject, got := readLastSuccess(path); got != c.want || subject != outcome.Subject {
			t.Errorf("after night %d the last success of %v is %f", night, subject, got)
		}
	}
}

func TestMetricsReplaceOnlyAFile(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link.prom")
	must(t, os.Symlink("elsewhere", link))
	err := WriteMetrics(link, outcomeOf(nil))
	if target, _ := os.Readlink(link); err == nil || target != "elsewhere" {
		t.Errorf("the link leads to %q, and the error is %v", target, err)
	}
}
