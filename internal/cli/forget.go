package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forget"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/run"
)

func (a *app) forgetCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "forget CONFIG PERSON...", Short: "Erase people from the outputs, and keep their rows out of later runs", Args: cobra.MinimumNArgs(1),
		Long: "A person is KEY=VALUE, or the id's name and an id. Without --yes, it only shows what it would erase.\n" +
			"It never writes to a source, and prints the SQL that would delete the rows there.",
		Example: "  idunify forget unify.yml email=ann@example.com\n  idunify forget unify.yml --from requests.txt --yes",
	}
	flags, options, maxGroupSize := command.Flags(), run.Defaults(), forget.DefaultMaxGroupSize
	idName := flags.String("id", "", "`NAME` of the id (default: the first)")
	from := flags.String("from", "", "`FILE` with one person a line, or - for standard input")
	yes := flags.Bool("yes", false, "erase them")
	flags.Var(atLeast{&maxGroupSize, 1}, "max-group-size", "refuse a person with more key values than this")
	flags.Var(percent{&options.MaxSourceDrop}, "max-source-drop", "fail if a table has lost more than this share of its rows")
	flags.Var(atLeast{&options.MaxLoops, 1}, "max-loops", "fail if the graph has not converged after this many loops")
	addLockFlags(flags, &options)
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, arguments []string) error {
		order, err := readOrder(u, *idName, arguments, *from, command.InOrStdin())
		if err != nil {
			return err
		}
		order.MaxGroupSize, options.DryRun, options.FullRefreshDays = int64(maxGroupSize), !*yes, 0
		if err := a.completeOptions(&options); err != nil {
			return err
		}
		return a.adviseToRun(u, a.withEngine(ctx, toRun, func(e *engine.Engine) error { return a.forget(ctx, e, order, options) }))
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

func (a *app) forget(ctx context.Context, e *engine.Engine, order forget.Order, options run.Options) error {
	var deletions []string
	redactor, progress := forget.Redactor(order.Config, order.Requests, nil), newProgress(a.stderr)
	options.Observe = func(event run.Event) {
		event.Text = redactor.Replace(event.Text)
		progress.observe(event)
	}
	order.Warn = func(text string) { progress.observe(run.Event{Kind: run.Warned, Text: text}) }
	summary, changes, err := run.Forget(ctx, e, order.Config, options, func(ctx context.Context, site run.Site) (*forgotten.Erasure, error) {
		people, erasure, err := order.Decide(ctx, e, site)
		if err == nil {
			redactor, deletions = forget.Redactor(order.Config, order.Requests, people), order.Deletions(e.SQL, site.Sources, people)
			a.printPeople(order.ID, people, options.DryRun)
		}
		return erasure, err
	})
	progress.close()
	if err == nil || summary.Published {
		a.printErasure(changes, deletions, summary.Published)
	}
	if err != nil {
		return redacted{redactor.Replace(err.Error()), err}
	}
	return nil
}

// printPeople shows the values only before they are erased, so that the output of an erasure may be kept.
func (a *app) printPeople(id *config.ID, people []*forget.Person, showsValues bool) {
	for _, person := range people {
		name := "no " + id.Name
		if person.ID != "" {
			name = id.Name + " " + person.ID
		}
		fmt.Fprintf(a.stdout, "%s: %s, %s", diag.Printable(person.Place), diag.Printable(name), count(int64(len(person.Values)), "key value"))
		if person.EarlierIDs != nil {
			fmt.Fprint(a.stdout, "; earlier ids: ", diag.Printable(strings.Join(person.EarlierIDs, ", ")))
		}
		fmt.Fprintln(a.stdout)
		show := func(values []group.Value, note string) {
			for _, value := range values {
				fmt.Fprintf(a.stdout, "  %s %q%s\n", id.Keys[value.Key-1].Name, diag.Shortened(value.Text), note)
			}
		}
		if showsValues {
			show(person.Values, "")
			show(person.Lent, ": only lent, so only the rows that have no other key value")
		}
	}
}

func (a *app) printErasure(changes []run.Change, deletions []string, isDone bool) {
	var erased, changed []string
	for _, change := range changes {
		if change.Kind == run.Erased {
			erased = append(erased, fmt.Sprintf("  %s %s", change.ID, change.Previous))
		} else {
			changed = append(changed, strings.TrimSuffix(fmt.Sprintf("  %s %s: %s, to %s", change.ID, change.Previous, change.Kind, change.New), ", to "))
		}
	}
	section := func(ifDone, ifNot string, lines []string) {
		heading := ifNot
		if isDone {
			heading = ifDone
		}
		if lines == nil {
			heading += " none"
		}
		fmt.Fprintln(a.stdout, printableLines(strings.Join(append([]string{"\n" + heading}, lines...), "\n")))
	}
	section("Erased ids:", "Ids that would be erased:", slices.Sorted(slices.Values(erased)))
	section("Other ids that changed:", "Other ids that would change:", slices.Sorted(slices.Values(changed)))
	const inSources = "idunify never writes to a source. To delete the rows there:"
	section(inSources, inSources, deletions)
	if !isDone {
		fmt.Fprintln(a.stdout, "\nNothing was erased. To erase, run this again with --yes.")
	}
}
