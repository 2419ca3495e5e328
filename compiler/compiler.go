// Package compiler turns an ID Unification config into an ordered plan of SQL.
// It needs no engine, no clock and no cgo: the same input gives the same bytes.
package compiler

import (
	"cmp"
	"errors"
	"time"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/script"
	"github.com/idunify/idunify/internal/stage"
)

// Config is a checked config.
type Config config.Sealed

// LoadOptions supplies what a config leaves open.
type LoadOptions struct {
	// Params are the values of ${variables}, by dotted name. They win over ParamsFile, which is nested YAML.
	Params     map[string]string
	ParamsFile string
	// Task names the task of a .dig workflow, if several hold a unification.
	Task string
}

// Load reads a config or a .dig workflow. Its error lists every mistake, each with its position.
func Load(path string, options LoadOptions) (*Config, error) {
	u, err := config.Load(path, config.Options{Params: options.Params, ParamsFile: options.ParamsFile, Task: options.Task})
	if err != nil {
		return nil, err
	}
	return (*Config)(config.Seal(u)), nil
}

// Options are those of `idunify compile`. The zero value compiles a full run for Trino with Hive.
type Options struct {
	Dialect, Connector string
	Schema             string
	Incremental        bool
	// Classic selects the vendor's loop.
	Classic        bool
	Buckets, Loops int
	// Now is the run's clock. Without it, the SQL reads the engine's.
	Now time.Time
	// AppendOnly makes an incremental run look for no late rows, and leave earlier enriched rows as they are.
	AppendOnly bool
	// Publish is "tables" or "views", for a script that needs no rename and no system table.
	Publish string
	// MaxGroupSize, MaxChanged and MaxSourceDrop are the guards' limits, the last two in percent. Without one, the SQL asserts its default.
	MaxGroupSize              int64
	MaxChanged, MaxSourceDrop *float64
	// ForgottenFrom is "none" to let a first script run though people are forgotten in another schema.
	ForgottenFrom string
	// Sources, if set, compiles for an engine and its real column types, in place of Dialect and Connector.
	Sources *Sources
}

// Sources is an engine's kind, and the columns of a config's tables there. Package runner makes it.
type Sources script.Sealed

// IsConfigError reports whether an error is a mistake in a config, in options or in the source tables, which no retry mends.
func IsConfigError(err error) bool {
	_, isMistake := errors.AsType[diag.Problems](err)
	return isMistake
}

// Plan is a run's tasks, in an order in which they can run.
type Plan struct {
	Tasks   []Task
	script  script.Script
	config  *Config
	options Options
}

// Task is statements that may start once the tasks named in After have ended.
type Task struct {
	Name       string
	After      []string
	Statements []string
}

// Compile plans a run. Without Sources it assumes column types, which the SQL checks before it builds anything.
func (c *Config) Compile(options Options) (*Plan, error) {
	target, err := dialect.New(options.Dialect, options.Connector)
	if err != nil {
		return nil, err
	}
	u := config.Unseal((*config.Sealed)(c))
	input := script.Input{Input: planner.Input{
		Config: u, Target: target, Schema: layout.Schema{Name: diag.Fold(cmp.Or(options.Schema, u.Schema()))}, Incremental: options.Incremental,
		Options: planner.Options{
			Buckets: options.Buckets, Loops: planner.SameLoops(u, options.Loops), Classic: options.Classic, AppendOnly: options.AppendOnly,
			Publish: publish.Form(options.Publish), KeepSnapshots: publish.DefaultKeepSnapshots,
			ForgottenFrom: options.ForgottenFrom, Skip: u.Workflow.Skip, KeepDebugTables: u.Workflow.KeepDebugTables,
			Guards: stage.Guards{MaxGroupSize: int(options.MaxGroupSize), MaxChanged: options.MaxChanged, MaxSourceDrop: options.MaxSourceDrop},
		},
	}}
	if !options.Now.IsZero() {
		input.Now = new(options.Now.Unix())
	}
	if options.Sources != nil {
		site := script.Unseal((*script.Sealed)(options.Sources))
		if site.Config != u {
			return nil, diag.Errorf("the Sources were looked up for another Config")
		}
		input = input.At(site)
	}
	compiled, err := script.Compile(input)
	if err != nil {
		return nil, err
	}
	p := &Plan{script: compiled, config: c, options: options}
	for _, task := range compiled.Tasks {
		p.Tasks = append(p.Tasks, Task(task))
	}
	return p, nil
}

// Config is what the plan was compiled from.
func (p *Plan) Config() *Config { return p.config }

// Options are those that the plan was compiled with.
func (p *Plan) Options() Options { return p.options }

// SQL is the plan as one script.
func (p *Plan) SQL() string { return p.script.SQL() }

// Files is a numbered file for each task, by name, as package golden takes them.
func (p *Plan) Files() map[string]string { return p.script.Files() }
