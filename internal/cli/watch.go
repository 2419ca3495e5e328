package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/dataset"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/monitor"
	"github.com/idunify/idunify/internal/run"
)

// watch tells Prometheus and OpenLineage of a run. Failing to do so costs a warning, never the run.
type watch struct {
	app                    *app
	metricsFile, collector string

	started time.Time
	lineage *monitor.Lineage
}

func (a *app) addWatchFlags(flags *pflag.FlagSet) *watch {
	w := &watch{app: a, started: time.Now()}
	flags.StringVar(&w.metricsFile, "metrics-file", "", "write the outcome to `FILE` in Prometheus's text format, even if the run fails")
	flags.StringVar(&w.collector, "openlineage", "", "send OpenLineage events to this `URL`, with $OPENLINEAGE_API_KEY, or append them to a file")
	return w
}

// start fails only for a wrong call.
func (w *watch) start(u *config.Unification, options run.Options) error {
	if err := w.app.protectInputs("--metrics-file", w.metricsFile); err != nil {
		w.metricsFile = ""
		return err
	}
	if w.collector == "" {
		return nil
	}
	collector, err := monitor.NewCollector(w.collector, os.Getenv("OPENLINEAGE_API_KEY"))
	if err != nil {
		return err
	}
	if err := w.app.protectInputs("--openlineage", monitor.FileOf(collector)); err != nil {
		return err
	}
	job, err := w.job(u, options)
	if err != nil {
		return err
	}
	w.lineage = monitor.StartLineage(collector, job, monitor.Patience)
	return nil
}

func (w *watch) job(u *config.Unification, options run.Options) (monitor.Job, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return monitor.Job{}, err
	}
	dataDir, err := filepath.Abs(w.app.dataDir(u))
	if err != nil {
		return monitor.Job{}, err
	}
	site, err := dataset.NewSite(w.app.engineURL(), w.app.outputSchema(u), workDir)
	if err != nil {
		return monitor.Job{}, err
	}
	job := monitor.Job{Namespace: cmp.Or(os.Getenv("OPENLINEAGE_NAMESPACE"), "idunify"), Name: site.Schema, Inputs: site.Inputs(u, dataDir)}
	if !options.DryRun {
		for _, name := range dataset.Published(u, options.Skip) {
			job.Outputs = append(job.Outputs, site.Output(name))
		}
	}
	return job, nil
}

// finish adds its own failures to the summary's warnings. It needs no start, which a wrong config never reaches.
func (w *watch) finish(summary *run.Summary, failure error) {
	outcome := monitor.Outcome{Started: w.started, Ended: time.Now(), Summary: summary, Err: failure}
	if u := w.app.loaded; u != nil {
		outcome.Subject = monitor.Subject{Unification: u.Name, Schema: w.app.outputSchema(u)}
	}
	if w.lineage != nil {
		w.warnOf(summary, "--openlineage", w.lineage.Finish(outcome))
	}
	if w.metricsFile != "" {
		w.warnOf(summary, "--metrics-file", w.writeMetrics(outcome))
	}
}

// writeMetrics checks the path itself, since the run may have failed before its start.
func (w *watch) writeMetrics(outcome monitor.Outcome) error {
	if err := w.app.protectInputs("--metrics-file", w.metricsFile); err != nil {
		return err
	}
	return monitor.WriteMetrics(w.metricsFile, outcome)
}

func (w *watch) warnOf(summary *run.Summary, flag string, err error) {
	if err != nil {
		text := fmt.Sprintf("%s: %v", flag, err)
		summary.Warnings = append(summary.Warnings, text)
		fmt.Fprintln(w.app.stderr, "warning:", diag.Printable(text))
	}
}
