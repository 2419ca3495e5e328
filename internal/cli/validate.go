package cli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/discover"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/script"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/transfer"
)

func (a *app) validateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "validate CONFIG", Short: "Check a config; with --engine or --data, its sources too",
		Example: "  idunify validate unify.yml\n  idunify validate unify.yml --engine trino://me@trino.example:8080/hive",
	}
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		a.warn(u.Warnings...)
		checked := "Pass --engine or --data to check the source tables too."
		var sources source.Tables
		err := a.withSources(ctx, u, func(_ *engine.Engine, found discover.Found) error {
			checked, sources = "The source tables have the columns that it needs.", found.Tables
			return nil
		})
		if err == nil {
			if reason := planner.NeverIncremental(u, sources); reason != "" {
				fmt.Fprintln(a.stderr, "warning: every run will be full, since", reason+". Give each large table one incremental column, such as its time")
			}
			fmt.Fprintf(a.stdout, "%s is valid: %s, %s, %s, %s. %s\n", u.Path, english.Plural(len(u.Keys), "key", ""),
				english.Plural(len(u.Tables), "table", ""), english.Plural(len(u.IDs), "id", ""), english.Plural(len(u.Masters), "master table", ""), checked)
		}
		return err
	})
}

// withSources looks the sources up if the command line says where. $IDUNIFY_ENGINE alone doesn't,
// so that one command line gives the same SQL on every machine.
func (a *app) withSources(ctx context.Context, u *config.Unification, use func(*engine.Engine, discover.Found) error) error {
	look := func(e *engine.Engine) error {
		found, err := discover.Sources(ctx, e, u, a.dataDir(u))
		a.warn(found.Warnings...)
		if err != nil {
			return err
		}
		return use(e, found)
	}
	switch {
	case a.engine != "":
		return a.withEngine(ctx, toPlan, look)
	case a.data != "":
		return a.withFiles(ctx, look)
	}
	return nil
}

// learnTypes compiles for the real columns. For a server's script, files stand for the tables that load makes of them.
func (a *app) learnTypes(ctx context.Context, input *script.Input, dialectGiven bool) error {
	return a.withSources(ctx, input.Config, func(e *engine.Engine, found discover.Found) error {
		switch {
		case a.engine != "" && !dialectGiven || input.Target.Dialect == e.Target.Dialect:
			site, err := found.Site(ctx, e, input.Config, input.Schema.Name)
			*input = input.At(site)
			return err
		case !e.Embedded:
			return diag.Errorf("--dialect is %s, and --engine is a %s server; leave one out", input.Target.Dialect, e.Target.Dialect)
		}
		input.Sources = source.Tables{}
		for table, file := range found.Tables {
			input.Sources[table] = source.Table{
				Catalog: table.Catalog, Schema: table.Database, Name: table.Name, Columns: transfer.LoadedColumns(input.Target, file.Columns),
				ExpressionTypes: file.ExpressionTypes,
			}
		}
		return nil
	})
}
