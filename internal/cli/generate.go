package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/dataset"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/generate"
	"github.com/idunify/idunify/internal/monitor"
	"github.com/idunify/idunify/internal/safefile"
)

func (a *app) generateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "generate airflow|dbt CONFIG", Short: "Write an Airflow DAG or dbt sources for a config",
		Example: "  idunify generate airflow unify.yml --out dags/unify.py\n  idunify generate dbt unify.yml --out models/unify.yml",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return diag.Errorf("say what to generate: idunify generate airflow CONFIG, or idunify generate dbt CONFIG")
			}
			return diag.Errorf("can't generate %q; %s", args[0], diag.Suggest(args[0], []string{"airflow", "dbt"}))
		},
	}
	command.AddCommand(a.airflowCommand(), a.dbtCommand())
	return command
}

func (a *app) airflowCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "airflow CONFIG", Short: "Write an Airflow DAG that runs the config",
		Long: "Write a DAG for Airflow 3 that calls `idunify run`, with the flags of run that are given here.\n" +
			"Secrets stay out of it: they come from the worker's environment.",
		Example: "  idunify generate airflow unify.yml --engine trino://me@trino.example:443/hive --keep-previous --out dags/unify.py",
	}
	var dag generate.DAG
	own := pflag.NewFlagSet("airflow", pflag.ContinueOnError)
	out := own.String("out", "", "the `FILE` to write (default: standard output)")
	own.StringVar(&dag.ID, "dag-id", "", "the DAG's `NAME` (default idunify_<name>)")
	own.StringVar(&dag.Schedule, "schedule", "@daily", "a `CRON` line in UTC or a preset; empty for runs by hand only")
	own.StringVar(&dag.WorkDir, "workdir", "", "the worker's `DIR` at which relative paths start (default: this folder)")
	program := own.String("program", "idunify", "the `PATH` of idunify on the worker")
	command.Flags().AddFlagSet(own)
	command.Flags().AddFlagSet(a.runCommand().Flags())
	command.Flags().Lookup("dry-run").Hidden = true

	return a.configCommand(command, func(_ context.Context, u *config.Unification, _ []string) (err error) {
		dag.WorkDir, err = filepath.Abs(dag.WorkDir)
		if err != nil {
			return err
		}
		site, err := dataset.NewSite(a.engineURL(), a.outputSchema(u), dag.WorkDir)
		if err != nil {
			return err
		}
		flags, err := a.flagsForRun(command.Flags(), own)
		if err != nil {
			return err
		}
		dag.ID, dag.Unification = cmp.Or(dag.ID, "idunify_"+u.Name), u.Name
		dag.Command = append([]string{*program, "run", asArgument(u.Path), "--json", "--engine=" + a.engineURL()}, flags...)
		for _, name := range dataset.Published(u, skippedStages(command.Flags(), u)) {
			dag.Assets = append(dag.Assets, site.OutputURI(name))
		}
		if err := dag.Check(); err != nil {
			return err
		}
		return a.writeGenerated(*out, u, dag.Write)
	})
}

// asArgument keeps a path from being taken for a flag.
func asArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

// flagsForRun returns the flags of this command line as they were typed, but for its own, --engine and --json.
func (a *app) flagsForRun(all, own *pflag.FlagSet) (words []string, err error) {
	var refusal error
	err = all.ParseAll(a.args, func(flag *pflag.Flag, value string) error {
		refusal = cmp.Or(refusal, checkForDAG(flag.Name, value))
		switch {
		case own.Lookup(flag.Name) != nil, flag.Name == "engine", flag.Name == "json":
		case flag.NoOptDefVal != "" && value == flag.NoOptDefVal:
			words = append(words, "--"+flag.Name)
		default:
			words = append(words, "--"+flag.Name+"="+value)
		}
		return nil
	})
	return words, cmp.Or(err, refusal)
}

var urlWithPassword = regexp.MustCompile(`://[^/@]*:[^/@]*@`)

// checkForDAG refuses a flag that must not be written into a DAG.
func checkForDAG(flag, value string) error {
	switch flag {
	case "now":
		return diag.Errorf("--now would give every run of the DAG the same clock; leave it out")
	case "dry-run":
		return diag.Errorf("with --dry-run the DAG would mark assets that it never publishes; leave it out")
	case "openlineage":
		collector, err := monitor.NewCollector(value, "")
		if err != nil {
			return err
		}
		if monitor.HoldsCredentials(collector) {
			return diag.Errorf("the user or the parameters in --openlineage would be written into the DAG; set OPENLINEAGE_API_KEY on the worker instead")
		}
	}
	if urlWithPassword.MatchString(value) {
		return diag.Errorf("--%s holds a URL with a password, which would be written into the DAG", flag)
	}
	return nil
}

// skippedStages is what --skip says, or without it the workflow.
func skippedStages(flags *pflag.FlagSet, u *config.Unification) config.Stages {
	if flag := flags.Lookup("skip"); flag.Changed {
		return *flag.Value.(stages).value
	}
	return u.Workflow.Skip
}

func (a *app) dbtCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "dbt CONFIG", Short: "Write the output tables as dbt sources",
		Long:    "Write the output tables as dbt sources, with descriptions, freshness and tests. It opens no engine: --engine gives the catalog.",
		Example: "  idunify generate dbt unify.yml --engine trino://me@trino.example:443/hive --out models/unify.yml",
	}
	flags := command.Flags()
	out := flags.String("out", "", "the `FILE` to write (default: standard output)")
	appendOnly := flags.Bool("append-only", false, "the runs are --append-only, so enriched rows may keep ids that are gone")
	flags.Var(stages{new(config.Stages)}, "skip", "the stages that the runs skip, whose tables are left out")
	return a.configCommand(command, func(_ context.Context, u *config.Unification, _ []string) error {
		site, err := dataset.NewSite(a.engineURL(), a.outputSchema(u), "")
		if err != nil {
			return err
		}
		if strings.Contains(site.Catalog+site.Schema, `"`) {
			a.warn(diag.Problem{Message: "dbt does not escape the \" in the catalog's or the schema's name, so its queries will fail", Fix: "choose another name"})
		}
		sources := generate.Sources{Config: u, Catalog: site.Catalog, Schema: site.Schema, Skip: skippedStages(flags, u), AppendOnly: *appendOnly}
		return a.writeGenerated(*out, u, sources.Write)
	})
}

func (a *app) writeGenerated(path string, u *config.Unification, write func(io.Writer) error) error {
	a.warn(u.Warnings...)
	if path == "" {
		return write(a.stdout)
	}
	if err := a.protectInputs("--out", path); err != nil {
		return err
	}
	if err := safefile.Write(path, safefile.Ordinary, write); err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Wrote %s.\n", path)
	return nil
}
