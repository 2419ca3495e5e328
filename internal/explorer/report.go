package explorer

import (
	"context"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/idunify/idunify/internal/report"
)

// reportLife bounds how long a report outlives a change to the tables that no run records.
const reportLife = 5 * time.Minute

// keptReport is the last report, since one reads every table.
type keptReport struct {
	sync.Mutex
	content template.HTML
	runID   string
	readAt  time.Time
}

func (v *visit) report(ctx context.Context) (page, error) {
	current, err := v.state(ctx)
	if err != nil {
		return page{}, err
	}
	runID := ""
	if runs := current.PastRuns(); len(runs) > 0 {
		runID = runs[0].RunID
	}
	kept := &v.lastReport
	kept.Lock()
	defer kept.Unlock()
	if kept.runID != runID || time.Since(kept.readAt) > reportLife {
		content, err := v.readReport(ctx)
		if err != nil {
			return page{}, err
		}
		kept.content, kept.runID, kept.readAt = content, runID, time.Now()
	}
	return page{Title: "Report", Content: kept.content}, nil
}

func (v *visit) readReport(ctx context.Context) (template.HTML, error) {
	read, err := report.Read(ctx, v.engine, v.schema, v.config, false)
	if err != nil {
		return "", err
	}
	read.PersonURL = personURL
	var html strings.Builder
	err = read.WriteContent(&html)
	return template.HTML(html.String()), err // the report has escaped it
}
