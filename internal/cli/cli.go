// Package cli is the idunify command.
package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
)

// The exit statuses.
const (
	exitOK = iota
	exitFailed
	exitWrongCall
	exitLocked
	// exitOutputClosed is what a shell reports for a program that SIGPIPE has ended.
	exitOutputClosed = 141
)

// errQuiet fails a command that has already said all there is to say.
var errQuiet = errors.New("failed")

// Run runs a command line, and returns its exit status.
func Run(args []string, stdout, stderr io.Writer) int {
	ctx, stop := untilSignalled()
	defer stop()

	app := &app{args: args, stdout: stdout, stderr: stderr}
	root := app.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	_, wrong := errors.AsType[diag.Problems](err)
	_, locked := errors.AsType[*engine.BusyError](err)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errQuiet):
		return exitFailed
	case isOnlyClosedOutput(err):
		return exitOutputClosed
	case !app.started:
		fmt.Fprintf(stderr, "idunify: %v\nSee `%s --help`.\n", err, command.CommandPath())
		return exitWrongCall
	case wrong:
		fmt.Fprintln(stderr, err)
		return exitWrongCall
	}
	fmt.Fprintln(stderr, "idunify:", printableLines(err.Error()))
	if locked {
		return exitLocked
	}
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "idunify",
		Short: "Turn cookies, emails and member numbers into one id for each person",
		Long: "idunify compiles an ID Unification config to SQL, and runs it on Trino, Presto or embedded DuckDB.\n\n" +
			"Exit status: 0 success, 2 a wrong call or config, 3 another run holds the lock, 1 anything else.",
		Example:       "  idunify init\n  idunify run unify.yml\n  idunify export unify.yml people",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.addCommonFlags(root.PersistentFlags())
	cobra.EnableCommandSorting = false
	root.AddCommand(
		a.initCommand(), a.validateCommand(), a.planCommand(), a.compileCommand(), a.diffCommand(),
		a.runCommand(), a.statusCommand(), a.rollbackCommand(), a.forgetCommand(), a.unlockCommand(), a.doctorCommand(), a.loadCommand(), a.exportCommand(),
		a.explainCommand(), a.profileCommand(), a.serveCommand(), a.reportCommand(), a.adoptCommand(), a.compareCommand(), a.convertCommand(), a.versionCommand(),
	)
	generate := a.generateCommand()
	root.AddCommand(generate)
	for _, command := range append(generate.Commands(), root.Commands()...) {
		work := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			a.started = true
			return work(command, args)
		}
		completeChoices(command)
	}
	return root
}
