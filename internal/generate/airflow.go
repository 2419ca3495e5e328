// Package generate writes the files by which other tools take up a config: an Airflow DAG and dbt sources.
package generate

import (
	_ "embed"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode/utf8"

	"github.com/idunify/idunify/internal/diag"
)

//go:embed dag.py.tmpl
var dagText string

// For valid UTF-8, each escape that Go writes in a quoted string means the same in Python.
var dagTemplate = template.Must(template.New("dag").Funcs(template.FuncMap{"python": strconv.QuoteToASCII}).Parse(dagText))

// DAG is an Airflow DAG of one task.
type DAG struct {
	ID, Unification string
	Schedule        string // "" for none
	// Command must print a run's summary as JSON. No shell and no Jinja reads it.
	Command []string
	WorkDir string
	// Assets are the URIs of the outputs.
	Assets []string
}

var (
	dagID   = regexp.MustCompile(`^[\w.-]{1,250}$`)
	presets = []string{"@once", "@hourly", "@daily", "@weekly", "@monthly", "@quarterly", "@yearly"}
	// cronLine is only the shape of one. Airflow checks the fields.
	cronLine = regexp.MustCompile(`^\s*[\d*][\d*/,-]*(\s+[\w*/,#?-]+){4,5}\s*$`)
)

// Check refuses a DAG that Airflow would not load, or that Python would read differently.
func (d DAG) Check() error {
	if !dagID.MatchString(d.ID) {
		return diag.Errorf("--dag-id %q must be at most 250 letters, digits, dots, dashes and underscores", d.ID)
	}
	if d.Schedule != "" && !slices.Contains(presets, d.Schedule) && !cronLine.MatchString(d.Schedule) {
		return diag.Errorf("--schedule %q must be a cron line such as '30 2 * * *', one of %s, or empty", d.Schedule, strings.Join(presets, ", "))
	}
	for _, text := range append([]string{d.WorkDir}, d.Command...) {
		if !utf8.ValidString(text) {
			return diag.Errorf("%q is not UTF-8, so it can't be written into a DAG", text)
		}
	}
	return nil
}

// Write writes the DAG's Python file.
func (d DAG) Write(w io.Writer) error { return dagTemplate.Execute(w, d) }
