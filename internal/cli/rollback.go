package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
)

func (a *app) rollbackCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "rollback CONFIG", Short: "Undo the last run, if it had --keep-previous",
		Long:    "Put every output and the state back as the run before the last one left them. The next run reads the undone run's rows again.",
		Example: "  idunify run unify.yml --keep-previous\n  idunify rollback unify.yml",
	}
	options := run.Defaults()
	addLockFlags(command.Flags(), &options)
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		if err := a.completeOptions(&options); err != nil {
			return err
		}
		return a.withEngine(ctx, toRun, func(e *engine.Engine) error {
			progress := newProgress(a.stderr)
			options.Observe = progress.observe
			summary, err := run.Rollback(ctx, e, u, options)
			progress.close()
			switch {
			case a.json:
				return errors.Join(err, printJSON(a.stdout, summary))
			case err == nil:
				fmt.Fprintf(a.stdout, "Rolled %s back: %s.\n", diag.Printable(summary.Schema), diag.Printable(summary.Reason))
			}
			return err
		})
	})
}
