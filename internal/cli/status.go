package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/store"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "status CONFIG", Short: "Show past runs, marks, the lock, and what the next run will be",
		Example: "  idunify status unify.yml\n  idunify status unify.yml --json",
	}
	flags := addRunFlags(command)
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		return a.withEngine(ctx, toPlan, func(e *engine.Engine) error {
			status, err := run.ReadStatus(ctx, e, u, flags.resolve(a, u))
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(a.stdout, status)
			}
			return a.printStatus(status)
		})
	})
}

func (a *app) printStatus(status *run.Status) error {
	const shown = 10
	out := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	lock := "free"
	if status.Lock != nil {
		lock = "held by " + status.Lock.String()
	}
	fmt.Fprintf(out, "Schema:\t%s\nLock:\t%s\nNext run:\t%s: %s\n",
		diag.Printable(status.Schema), diag.Printable(lock), status.Next.Mode, printableLines(status.Next.Reason))
	if status.Unfinished {
		fmt.Fprintln(out, "Publishing:\tthe last run is committed, and not all of its tables are in place; the next run finishes that")
	}
	printTables(out, status)
	if len(status.Runs) > 0 {
		fmt.Fprintln(out, "\nTIME\tRUN\tMODE\tIDS\tREASON")
	}
	for _, past := range status.Runs[:min(shown, len(status.Runs))] {
		var ids []string
		for _, name := range slices.Sorted(maps.Keys(past.IDs)) {
			ids = append(ids, name+" "+humanize.Comma(past.IDs[name].Count))
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\n", past.Time.Format(time.RFC3339), past.RunID, past.Mode, strings.Join(ids, ", "), diag.Printable(past.Reason))
	}
	return out.Flush()
}

// printTables prints each table's mark, and what the last run counted in it.
func printTables(out io.Writer, status *run.Status) {
	names := slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(status.Marks)), maps.Keys(status.Tables))))
	if names != nil {
		fmt.Fprintln(out, "\nTABLE\tMARK\tROWS\tNEW ROWS\tWITHOUT AN ID")
	}
	for _, name := range slices.Compact(names) {
		fmt.Fprintf(out, "%s\t%s\t", name, diag.Printable(status.Marks[name]))
		if counted, wasCounted := status.Tables[name]; wasCounted {
			var without []string
			for _, id := range slices.Sorted(maps.Keys(counted.RowsWithoutID)) {
				without = append(without, id+" "+humanize.Comma(counted.RowsWithoutID[id]))
			}
			fmt.Fprintf(out, "%s\t%s\t%s", humanize.Comma(counted.Rows), humanize.Comma(counted.NewRows), strings.Join(without, ", "))
		}
		fmt.Fprintln(out)
	}
}

func (a *app) unlockCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "unlock CONFIG", Short: "Remove the lock of a run that died",
		Long:    "Remove the lock, and say whose it was. If that run is still alive, it stops and publishes nothing.",
		Example: "  idunify unlock unify.yml --engine trino://me@trino.example:443/hive",
	}
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		return a.withEngine(ctx, toRead, func(e *engine.Engine) error {
			holders, err := store.New(e, run.OutputSchema(e, u, a.schema)).Unlock(ctx)
			if err != nil {
				return err
			}
			for _, holder := range holders {
				fmt.Fprintf(a.stdout, "Removed the lock of %s.\n", diag.Printable(holder.String()))
			}
			if len(holders) == 0 {
				fmt.Fprintln(a.stdout, "There is no lock.")
			}
			return nil
		})
	})
}
