package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
)

func (a *app) doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "doctor CONFIG", Short: "Try each thing that a run needs, and say what to mend",
		Long:    "Try each thing that a run needs, on tiny tables that are then dropped. The exit status is 1 if a run would fail.",
		Example: "  idunify doctor unify.yml --engine trino://etl@trino.example:443/hive --location s3://lake/unify",
	}
	flags := addRunFlags(command)
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		return a.withEngine(ctx, toRun, func(e *engine.Engine) error {
			diagnosis := run.Diagnose(ctx, e, u, flags.resolve(a, u))
			var err error
			if a.json {
				err = printJSON(a.stdout, diagnosis)
			} else {
				a.printDiagnosis(diagnosis)
			}
			if err == nil && !diagnosis.CanRun {
				return errQuiet
			}
			return err
		})
	})
}

func (a *app) printDiagnosis(d *run.Diagnosis) {
	fmt.Fprintf(a.stdout, "Schema %s on %s\n", diag.Printable(d.Schema), strings.TrimSuffix(d.Engine+" with "+d.Connector, " with "))
	for _, check := range d.Checks {
		verdict := "ok"
		if check.Stops {
			verdict = "FAIL"
		} else if !check.Works {
			verdict = "no"
		}
		fmt.Fprintf(a.stdout, "  %-4s  %s\n", verdict, check.Name)
		for line := range strings.Lines(strings.TrimSpace(check.Problem + "\n" + check.Advice)) {
			fmt.Fprintf(a.stdout, "          %s\n", diag.Printable(strings.TrimRight(line, "\n")))
		}
	}
	if d.CanRun {
		fmt.Fprintf(a.stdout, "A run would publish %s.\n", d.Publishing)
	} else {
		fmt.Fprintln(a.stdout, "A run would fail.")
	}
}
