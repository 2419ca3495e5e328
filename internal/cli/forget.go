package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forget"
	"github.com/idunify/idunify/internal/run"
)

func (a *app) forgetCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "forget CONFIG PERSON...", Short: "Erase people from the outputs, and keep their rows out of later runs", Args: cobra.MinimumNArgs(1),
		Long: "A person is KEY=VALUE, or the id's name and an id. Without --yes, it only shows what it would erase.\n" +
			"It never writes to a source, and prints the SQL that would delete the rows there.",
		Example: "  idunify forget unify.yml email=ann@example.com\n  idunify forget unify.yml --from requests.txt --yes --json\n" +
			"  idunify forget unify.yml --lift email=ann@example.com --yes",
	}
	flags, options := command.Flags(), run.Defaults()
	idName := flags.String("id", "", "`NAME` of the id (default: the first)")
	from := flags.String("from", "", "`FILE` with one person a line, or - for standard input")
	yes := flags.Bool("yes", false, "erase them")
	wholeGroup := flags.Bool("whole-group", false, "take a group for one person though it has several values of the id's first key")
	lifts := flags.Bool("lift", false, "erase nobody, and let the later rows of these forgotten values count, for a person who has come back")
	addGuardFlags(flags, &options.Guards)
	flags.Lookup("max-group-size").Usage = "refuse a person with more key values than this (default 1,000), and let other groups have as many"
	flags.Var(atLeast{&options.MaxLoops, 1}, "max-loops", "fail if the graph has not converged after this many loops")
	addLockFlags(flags, &options)
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, arguments []string) error {
		order, err := readOrder(u, *idName, arguments, *from, command.InOrStdin())
		if err != nil {
			return err
		}
		for _, request := range order.Requests {
			if *lifts && !request.NamesValue() {
				return diag.Errorf("--lift takes values as KEY=VALUE, and %s is an id", request.Place)
			}
		}
		order.MaxGroupSize, order.WholeGroup = int64(cmp.Or(options.MaxGroupSize, forget.DefaultMaxGroupSize)), *wholeGroup
		options.DryRun, options.FullRefreshDays = !*yes, 0
		if err := a.completeOptions(&options); err != nil {
			return err
		}
		err = a.withEngine(ctx, toRun, func(e *engine.Engine) error { return a.forget(ctx, e, &order, options, *lifts) })
		if errors.Is(err, run.ErrNothingPublished) {
			return fmt.Errorf("%w, so there is nobody to forget; check --engine and --schema, or run first: %s", err, a.commandLine("run", u))
		}
		return err
	})
}

// readOrder takes all of the people or none.
func readOrder(u *config.Unification, idName string, arguments []string, file string, stdin io.Reader) (forget.Order, error) {
	var places, written []string
	for i, argument := range arguments {
		places, written = append(places, fmt.Sprint("person ", i+1)), append(written, argument)
	}
	lines, err := readLines(file, stdin)
	if err != nil {
		return forget.Order{}, diag.Errorf("--from: %v", err)
	}
	for i, line := range lines {
		if strings.TrimSpace(line) != "" {
			places, written = append(places, fmt.Sprintf("line %d of %s", i+1, file)), append(written, line)
		}
	}
	if written == nil {
		return forget.Order{}, diag.Errorf("name someone to forget, as KEY=VALUE or in a file with --from")
	}
	order := forget.Order{Config: u}
	order.ID, err = u.FindID(cmp.Or(idName, idNamedIn(u, written)))
	for i := 0; i < len(written) && err == nil; i++ {
		var request forget.Request
		request, err = forget.Parse(order.ID, places[i], written[i])
		order.Requests = append(order.Requests, request)
	}
	return order, err
}

// readLines reads UTF-8, or UTF-16 with a byte order mark, with any line ends.
func readLines(file string, stdin io.Reader) ([]string, error) {
	var raw []byte
	var err error
	switch file {
	case "":
	case "-":
		raw, err = io.ReadAll(stdin)
	default:
		raw, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n"), err
}

// redacted is an error in other words.
type redacted struct {
	message string
	cause   error
}

func (r redacted) Error() string { return r.message }
func (r redacted) Unwrap() error { return r.cause }

// forget prints the receipt before anything is committed, so that a process which is killed can't lose it.
func (a *app) forget(ctx context.Context, e *engine.Engine, order *forget.Order, options run.Options, lifts bool) (err error) {
	// A long list of people makes a large heap, whose garbage would count against --memory-limit.
	const percentOfGarbage = 25
	usual := debug.SetGCPercent(percentOfGarbage)
	defer debug.SetGCPercent(usual)
	progress, hasReported := newProgress(a.stderr), false
	var mutex sync.Mutex
	warnings := []string{}
	options.Observe = func(event run.Event) {
		if event.Kind == run.Warned {
			event.Text = order.Redact(event.Text)
			mutex.Lock()
			warnings = append(warnings, event.Text)
			mutex.Unlock()
		}
		progress.observe(event)
	}
	order.Warn = func(text string) { options.Observe(run.Event{Kind: run.Warned, Text: text}) }
	order.Report = func(receipt *forget.Receipt) error {
		mutex.Lock()
		defer mutex.Unlock()
		receipt.DryRun, receipt.Warnings, hasReported = options.DryRun, warnings, true
		if err := a.printReceipt(receipt, order.ID, lifts); err != nil {
			return fmt.Errorf("the receipt can't be printed, so nothing was changed: %w", err)
		}
		return nil
	}
	if lifts {
		_, err = run.Lift(ctx, e, order.Config, options, order.Lifted)
	} else {
		_, err = run.Forget(ctx, e, order.Config, options, order)
	}
	progress.close()
	if err == nil {
		return nil
	}
	failure := redacted{order.Redact(err.Error()), err}
	if !hasReported {
		a.printRefusal(failure, warnings, options.DryRun)
	}
	return failure
}
