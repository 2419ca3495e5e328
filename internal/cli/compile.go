package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/golden"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/script"
)

// planFlags are the choices that run and compile share. Those that are given win over a workflow's.
type planFlags struct {
	flags              *pflag.FlagSet
	options            planner.Options
	algorithm, publish string
}

func addPlanFlags(flags *pflag.FlagSet) *planFlags {
	p := &planFlags{flags: flags, algorithm: "fast", publish: "auto"}
	p.options.KeepSnapshots = publish.DefaultKeepSnapshots
	flags.Var(newChoice(&p.publish, "auto", "tables", "views"), "publish", "what outputs are; auto is views where a table can be neither replaced nor renamed")
	flags.Var(age{&p.options.KeepSnapshots}, "keep-snapshots", "on Iceberg and Delta, how long the outputs' old versions stay")
	flags.Var(newChoice(&p.algorithm, "fast", "classic"), "algorithm", "how groups are found; classic is the vendor's loop")
	flags.BoolVar(&p.options.KeepDebugTables, "keep-debug-tables", false, "publish the graph after each loop")
	flags.BoolVar(&p.options.AppendOnly, "append-only", false, "in an incremental run, don't look for late rows or update earlier enriched rows")
	flags.Var(stages{&p.options.Skip}, "skip", "stages to turn off: canonical_ids,persistent_ids,enrichments,master_tables")
	return p
}

func (p *planFlags) resolve(a *app, u *config.Unification) planner.Options {
	options := p.options
	options.Classic, options.Buckets, options.Location = p.algorithm == "classic", a.buckets, a.location
	if p.publish != "auto" {
		options.Publish = publish.Form(p.publish)
	}
	if !p.flags.Changed("keep-debug-tables") {
		options.KeepDebugTables = u.Workflow.KeepDebugTables
	}
	if !p.flags.Changed("skip") {
		options.Skip = u.Workflow.Skip
	}
	return options
}

// scriptFlags say which script to compile.
type scriptFlags struct {
	*planFlags
	dialect                  string
	incremental, fullRefresh bool
	loops                    int
}

func addScriptFlags(command *cobra.Command) *scriptFlags {
	flags := command.Flags()
	s := &scriptFlags{planFlags: addPlanFlags(flags)}
	flags.Var(newChoice(&s.dialect, "trino", "presto", "duckdb"), "dialect", "the engine to compile for (default: that of --engine, else trino)")
	flags.BoolVar(&s.incremental, "incremental", false, "compile the incremental run")
	flags.BoolVar(&s.fullRefresh, "full-refresh", false, "compile the full run, which is the default")
	flags.Var(atLeast{&s.loops, 1}, "loops", "loops to emit (default: the config's merge_iterations)")
	addGuardFlags(flags, &s.options.Guards)
	flags.StringVar(&s.options.ForgottenFrom, "forgotten-from", "", "`none` lets a first script run though people are forgotten in another schema")
	return s
}

func (a *app) compile(ctx context.Context, u *config.Unification, flags *scriptFlags) (script.Script, error) {
	input := script.Input{Input: planner.Input{
		Config: u, Schema: layout.Schema{Name: a.outputSchema(u)}, Incremental: flags.incremental, Options: flags.resolve(a, u),
	}}
	input.Loops = planner.SameLoops(u, flags.loops)
	if flags.incremental && flags.fullRefresh {
		return script.Script{}, diag.Errorf("--incremental and --full-refresh ask for different scripts; pass one")
	}
	if !a.now.IsZero() {
		input.Now = new(a.now.Unix())
	}
	target, err := dialect.New(flags.dialect, a.connection.Connector)
	if err != nil {
		return script.Script{}, err
	}
	input.Target = target
	a.warn(u.Warnings...)
	if err := a.learnTypes(ctx, &input, flags.dialect != ""); err != nil {
		return script.Script{}, err
	}
	return script.Compile(input)
}

func (a *app) planCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "plan CONFIG", Short: "Print the tasks of a run, and their order",
		Example: "  idunify plan unify.yml\n  idunify plan unify.yml --format dot | dot -Tsvg > plan.svg",
	}
	flags, format := addScriptFlags(command), "text"
	command.Flags().Var(newChoice(&format, "text", "json", "dot", "mermaid"), "format", "how to print them")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		compiled, err := a.compile(ctx, u, flags)
		if err != nil {
			return err
		}
		if a.json {
			format = "json"
		}
		render := map[string]func() string{"text": compiled.Text, "json": compiled.JSON, "dot": compiled.DOT, "mermaid": compiled.Mermaid}[format]
		_, err = io.WriteString(a.stdout, render())
		return err
	})
}

func (a *app) compileCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "compile CONFIG", Short: "Print a run as one SQL script",
		Long:    "Print a run as one SQL script. It needs no engine; with --engine or --data it is compiled for the real column types.",
		Example: "  idunify compile unify.yml > unify.sql\n  idunify compile unify.yml --connector iceberg --out sql/",
	}
	flags := addScriptFlags(command)
	out := command.Flags().String("out", "", "write a numbered file for each task into `DIR`")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		compiled, err := a.compile(ctx, u, flags)
		switch {
		case err != nil:
			return err
		case *out != "":
			return a.writeScript(*out, compiled)
		}
		_, err = io.WriteString(a.stdout, compiled.SQL())
		return err
	})
}

func (a *app) writeScript(dir string, compiled script.Script) error {
	files := compiled.Files()
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		paths = append(paths, filepath.Join(dir, name))
	}
	if err := a.protectInputs("the SQL", paths...); err != nil {
		return err
	}
	if err := golden.Update(dir, files); err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Wrote %d files to %s.\n", len(compiled.Tasks), dir)
	return nil
}

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "diff CONFIG DIR", Short: "Compare the compiled SQL with golden files", Args: arguments(2, 2),
		Long:    "Compile, and print a unified diff against the golden files in DIR. The exit status is 1 if they differ.",
		Example: "  idunify diff unify.yml golden/ --update\n  idunify diff unify.yml golden/",
	}
	flags := addScriptFlags(command)
	update := command.Flags().Bool("update", false, "rewrite the golden files")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, rest []string) error {
		compiled, err := a.compile(ctx, u, flags)
		switch {
		case err != nil:
			return err
		case *update:
			return a.writeScript(rest[0], compiled)
		}
		diff, err := golden.Diff(rest[0], compiled.Files())
		if err != nil || diff == "" {
			return err
		}
		fmt.Fprint(a.stdout, diff)
		fmt.Fprintf(a.stderr, "The SQL differs from %s. If the change is wanted, run this again with --update.\n", rest[0])
		return errQuiet
	})
}
