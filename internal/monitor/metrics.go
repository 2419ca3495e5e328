package monitor

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/safefile"
)

const lastSuccessMetric = "idunify_last_success_timestamp_seconds"

// Subject is what a run is of. It is zero if the config could not be read.
type Subject struct{ Unification, Schema string }

// Outcome is how a run ended.
type Outcome struct {
	Subject
	Started, Ended time.Time
	Summary        *run.Summary
	Err            error
}

// WriteMetrics replaces a file in Prometheus's text format, atomically.
// The file that was there gives the time of the last success, and the labels of a run that has no subject.
func WriteMetrics(path string, outcome Outcome) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	subject := Subject{outcome.Unification, strings.ToValidUTF8(outcome.Schema, "\uFFFD")}
	earlier, lastSuccess := readLastSuccess(path)
	if subject == (Subject{}) {
		subject = earlier
	}
	switch {
	case outcome.Summary.Published:
		lastSuccess = float64(outcome.Ended.Unix())
	case subject != earlier:
		lastSuccess = 0
	}

	registry := prometheus.NewRegistry()
	g := gauges{promauto.With(prometheus.WrapRegistererWith(prometheus.Labels{"unification": subject.Unification, "schema": subject.Schema}, registry))}
	g.set(lastSuccessMetric, "When a run last published its tables; 0 if none is known to have.", lastSuccess)
	g.addRun(outcome)
	g.addIDs(outcome.Summary)
	g.addTables(outcome.Summary)
	// The library lets everybody read a new file, as the exporter must.
	return safefile.Replace(path, safefile.Ordinary, func(partial string) error { return prometheus.WriteToTextfile(partial, registry) })
}

// readLastSuccess gives zeros for a file that is missing or holds something else.
func readLastSuccess(path string) (subject Subject, unixSeconds float64) {
	file, err := os.Open(path)
	if err != nil {
		return Subject{}, 0
	}
	defer file.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(file)
	metrics := families[lastSuccessMetric].GetMetric()
	if err != nil || len(metrics) != 1 {
		return Subject{}, 0
	}
	for _, label := range metrics[0].GetLabel() {
		switch label.GetName() {
		case "unification":
			subject.Unification = label.GetValue()
		case "schema":
			subject.Schema = label.GetValue()
		}
	}
	return subject, metrics[0].GetGauge().GetValue()
}

// gauges are all of the last run: a file that is written anew can hold no counter.
type gauges struct{ promauto.Factory }

func (g gauges) by(name, help string, labels ...string) *prometheus.GaugeVec {
	return g.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
}

func (g gauges) set(name, help string, value float64) { g.by(name, help).WithLabelValues().Set(value) }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (g gauges) addRun(outcome Outcome) {
	summary := outcome.Summary
	g.set("idunify_run_success", "1 if the last run succeeded.", oneIf(outcome.Err == nil))
	g.set("idunify_run_published", "1 if the last run published its tables.", oneIf(summary.Published))
	g.set("idunify_run_incremental", "1 if the last run was incremental.", oneIf(summary.Mode == plan.ModeName(true)))
	g.set("idunify_run_timestamp_seconds", "When the last run ended.", float64(outcome.Ended.Unix()))
	g.set("idunify_run_duration_seconds", "How long the last run took.", outcome.Ended.Sub(outcome.Started).Round(time.Millisecond).Seconds())
	g.set("idunify_run_warnings", "Warnings of the last run.", float64(len(summary.Warnings)))
	failure := g.by("idunify_run_failure", "1 for the cause of the last run's failure.", "cause")
	for _, cause := range causes {
		failure.WithLabelValues(cause.label).Set(oneIf(cause == causeOf(outcome.Err)))
	}
	tasks := g.by("idunify_task_duration_seconds", "How long a task of the last run took.", "task")
	for _, task := range summary.Tasks {
		tasks.WithLabelValues(task.Name).Add(task.Seconds)
	}
}

func (g gauges) addIDs(summary *run.Summary) {
	groups := g.by("idunify_ids", "Groups, each with one value of the id.", "id")
	values := g.by("idunify_key_values", "Distinct key values in the id's graph.", "id")
	largest := g.by("idunify_largest_group", "Key values in the id's largest group.", "id")
	loops := g.by("idunify_loops", "Loops that the id's graph took to converge.", "id")
	changed := g.by("idunify_changed_ids", "Previous ids that the last run changed.", "id", "kind")
	for id, result := range summary.IDs {
		// A run that failed between an id's loops and its review has counted nothing, which is not a count of 0.
		if summary.Error != "" && result.Count == 0 {
			continue
		}
		groups.WithLabelValues(id).Set(float64(result.Count))
		values.WithLabelValues(id).Set(float64(result.KeyValues))
		largest.WithLabelValues(id).Set(float64(result.LargestGroup))
		loops.WithLabelValues(id).Set(float64(result.Loops))
		for _, kind := range config.ChangeKinds {
			changed.WithLabelValues(id, kind).Set(float64(result.Changed[kind]))
		}
	}
}

func (g gauges) addTables(summary *run.Summary) {
	rows := g.by("idunify_source_rows", "Rows of a source table.", "table")
	newRows := g.by("idunify_source_new_rows", "Rows that a source table has gained since the run before.", "table")
	withoutID := g.by("idunify_source_rows_without_id", "Rows of a source table that got no value of the id.", "table", "id")
	for alias, result := range summary.Tables {
		rows.WithLabelValues(alias).Set(float64(result.Rows))
		// New rows are worked out after all tasks, so a failed run's 0 may mean nothing.
		if summary.Error == "" || result.NewRows > 0 {
			newRows.WithLabelValues(alias).Set(float64(result.NewRows))
		}
		for id, count := range result.RowsWithoutID {
			withoutID.WithLabelValues(alias, id).Set(float64(count))
		}
	}
}
