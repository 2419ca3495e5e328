// Package compiler turns an ID Unification config into an ordered plan of SQL.
// It needs no engine, no clock and no cgo: the same input gives the same bytes.
package compiler

import (
	"cmp"
	"time"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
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
}

// Plan is a run's tasks, in an order in which they can run.
type Plan struct {
	Tasks  []Task
	script plan.Script
}

// Task is statements that may start once the tasks named in After have ended.
type Task struct {
	Name       string
	After      []string
	Statements []string
}

// Compile plans a run for assumed column types, which the SQL checks before it builds anything.
func (c *Config) Compile(options Options) (*Plan, error) {
	target, err := dialect.New(options.Dialect, options.Connector)
	if err != nil {
		return nil, err
	}
	u := config.Unseal((*config.Sealed)(c))
	input := planner.Input{
		Config: u, Target: target, Schema: layout.Schema{Name: diag.Fold(cmp.Or(options.Schema, u.Schema()))},
		Options: planner.Options{
			Buckets: options.Buckets, Loops: options.Loops, Classic: options.Classic, Skip: u.Workflow.Skip, KeepDebugTables: u.Workflow.KeepDebugTables,
		},
	}
	if input.Incremental = options.Incremental; !options.Now.IsZero() {
		input.Now = new(options.Now.Unix())
	}
	script, err := planner.Script(input)
	if err != nil {
		return nil, err
	}
	compiled := &Plan{script: script}
	for _, task := range script.Tasks {
		compiled.Tasks = append(compiled.Tasks, Task{task.Name, task.After, task.Statements()})
	}
	return compiled, nil
}

// SQL is the plan as one script.
func (p *Plan) SQL() string { return p.script.SQL() }

// Files is a numbered file for each task, by name, as package golden takes them.
func (p *Plan) Files() map[string]string { return p.script.Files() }
