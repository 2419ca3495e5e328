package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/sqlfiles"
	"github.com/idunify/idunify/internal/stage"
	"github.com/idunify/idunify/internal/state"
)

// runFlags are the flags that decide what the next run does, which status takes too.
type runFlags struct {
	*planFlags
	run run.Options
}

func addRunFlags(command *cobra.Command) *runFlags {
	flags := command.Flags()
	r := &runFlags{addPlanFlags(flags), run.Defaults()}
	flags.BoolVar(&r.run.FullRefresh, "full-refresh", false, "read all rows, even if an incremental run would do")
	flags.Var(atLeast{&r.run.FullRefreshDays, 0}, "full-refresh-days", "run in full when the last full run is this many UTC days old; 0 is never")
	return r
}

func (r *runFlags) resolve(a *app, u *config.Unification) run.Options {
	options := r.run
	options.Options = r.planFlags.resolve(a, u)
	options.Schema, options.Data, options.Now, options.Parallel = a.schema, a.data, a.now, a.parallel
	if !r.flags.Changed("full-refresh") {
		options.FullRefresh = u.Workflow.FullRefresh
	}
	return options
}

// addLockFlags adds the flags of every command that publishes.
func addLockFlags(flags *pflag.FlagSet, options *run.Options) {
	flags.Var(atLeast{&options.Retries, 0}, "retries", "further tries after a passing failure, such as a lost worker")
	flags.DurationVar(&options.LockTimeout, "lock-timeout", options.LockTimeout, "take over a lock that has had no heartbeat for this long")
}

// addGuardFlags adds the flags that take the place of the guards' defaults.
func addGuardFlags(flags *pflag.FlagSet, guards *stage.Guards) {
	flags.Var(atLeast{&guards.MaxGroupSize, 1}, "max-group-size", "fail if a group has more key values than this (default 1,000, or 30 emails and phones)")
	flags.Var(percent{&guards.MaxChanged}, "max-changed", "fail if more than this share of the previous ids changes (default 20, and 1,000 ids)")
	flags.Var(percent{&guards.MaxSourceDrop}, "max-source-drop", "fail if a table has lost more than this share of its rows (default 10, and 100 rows)")
}

// completeOptions gives a command that publishes the common flags.
func (a *app) completeOptions(options *run.Options) error {
	options.Schema, options.Data, options.Now, options.Parallel, options.Buckets = a.schema, a.data, a.now, a.parallel, a.buckets
	if options.LockTimeout <= 0 {
		return diag.Errorf("--lock-timeout must be more than 0")
	}
	return nil
}

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run CONFIG", Short: "Build and publish the unified ids",
		Long: "Build the ids, the enriched tables and the master tables, and publish them once all are built.\n" +
			"Secrets come from IDUNIFY_PASSWORD or IDUNIFY_TOKEN.",
		Example: "  idunify run unify.yml\n  idunify run unify.yml --engine trino://me@trino.example:443/hive --json",
	}
	r, flags := addRunFlags(command), command.Flags()
	flags.Var(atLeast{&r.run.MaxLoops, 1}, "max-loops", "fail if the graph has not converged after this many loops")
	addLockFlags(flags, &r.run)
	flags.BoolVar(&r.run.DryRun, "dry-run", false, "build and print what would change, but publish nothing")
	addGuardFlags(flags, &r.options.Guards)
	flags.StringVar(&r.options.ForgottenFrom, "forgotten-from", "", "the `SCHEMA` whose record of erased people a new schema takes over, or none")
	flags.BoolVar(&r.run.KeepPrevious, "keep-previous", false, "keep what this run replaces, so that rollback can put it back")
	flags.BoolVar(&r.run.Prune, "prune", false, "drop the outputs that the config no longer makes")
	flags.Var(approvedSQL{&r.run.Expect}, "expect", "fail before any write unless a full run's SQL equals the golden files in this folder")
	flags.Var(approvedSQL{&r.run.ExpectIncremental}, "expect-incremental", "the same for an incremental run")
	sqlLog := flags.String("sql-log", "", "write every statement to `FILE`, as it was sent")
	watch := a.addWatchFlags(flags)

	summary := run.NewSummary()
	a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		options := r.resolve(a, u)
		if err := a.completeOptions(&options); err != nil {
			return err
		}
		options.ExplainCommand = func(id, value string) string { return a.commandLine("explain", u, id+"="+value, "--id", id) }
		options.ShowsValues = isTerminal(a.stderr) && !a.json && watch.collector == ""
		if err := cmp.Or(a.protectInputsFromDatabase(), a.protectInputs("--sql-log", *sqlLog)); err != nil {
			return err
		}
		if err := watch.start(u, options); err != nil {
			return err
		}
		closeLog, err := a.logStatements(*sqlLog)
		if err != nil {
			return err
		}
		defer closeLog()
		return a.withEngine(ctx, toRun, func(e *engine.Engine) (err error) {
			progress := newProgress(a.stderr)
			options.Observe = progress.observe
			summary, err = run.Run(ctx, e, u, options)
			progress.close()
			if err == nil && !a.json {
				a.printSummary(u, summary)
			}
			return err
		})
	})
	work := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		err := work(command, args)
		summary.Fail(err)
		watch.finish(summary, err)
		if a.json {
			return errors.Join(err, printJSON(a.stdout, summary))
		}
		return err
	}
	return command
}

// approvedSQL is a folder of golden files, which is read as the flag is.
type approvedSQL struct{ folder **sqlfiles.Folder }

func (approvedSQL) String() string { return "" }
func (approvedSQL) Type() string   { return "DIR" }
func (a approvedSQL) Set(dir string) (err error) {
	*a.folder, err = sqlfiles.Read(dir)
	return err
}

func count(n int64, noun string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(min(n, 2)), noun, "")
}

func describeChanges(result state.IDResult) string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(result.Changed)) {
		parts = append(parts, fmt.Sprintf("%s %s", kind, humanize.Comma(result.Changed[kind])))
	}
	if parts == nil {
		return "no earlier id changed"
	}
	return "earlier ids changed: " + strings.Join(parts, ", ")
}

func (a *app) printSummary(u *config.Unification, summary *run.Summary) {
	took := time.Duration(summary.Seconds * float64(time.Second)).Round(100 * time.Millisecond)
	if summary.Published {
		fmt.Fprintf(a.stdout, "Published %s in %v (%s run: %s).\n", diag.Printable(summary.Schema), took, summary.Mode, summary.Reason)
	} else {
		fmt.Fprintf(a.stdout, "Dry run: built in %v (%s run: %s). Nothing was published.\n", took, summary.Mode, summary.Reason)
	}
	for _, id := range u.IDs {
		if result, built := summary.IDs[id.Name]; built {
			fmt.Fprintf(a.stdout, "  %s: %s from %s in %s; the largest has %s; %s.\n", id.Name, count(result.Count, "id"),
				count(result.KeyValues, "key value"), count(int64(result.Loops), "loop"), humanize.Comma(result.LargestGroup), describeChanges(result))
		}
	}
	if !summary.Published {
		return
	}
	table := u.IDs[0].Output(config.Lookup)
	if len(u.Masters) > 0 {
		table = u.Masters[0].Name
	}
	fmt.Fprintf(a.stdout, "Next:\n  %s\n  %s\n", a.commandLine("export", u, table), a.commandLine("report", u, "--out", "report.html"))
}
