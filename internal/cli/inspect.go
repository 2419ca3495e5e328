package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/discover"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/report"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/safefile"
)

// withPublished opens the engine to read what a run left, and says to run first if that is not there.
func (a *app) withPublished(ctx context.Context, u *config.Unification, work func(*engine.Engine, layout.Schema) error) error {
	return a.adviseToRun(u, a.withEngine(ctx, toRead, func(e *engine.Engine) error { return work(e, run.OutputSchema(e, u, a.schema)) }))
}

// adviseToRun adds the command to an error that a run would mend.
func (a *app) adviseToRun(u *config.Unification, err error) error {
	if _, stale := errors.AsType[*published.StaleError](err); stale {
		return fmt.Errorf("%w; run first: %s", err, a.commandLine("run", u))
	}
	return err
}

func (a *app) explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "explain CONFIG KEY=VALUE [KEY=VALUE]", Short: "Show a value's id and group, or the rows that join two values", Args: arguments(2, 3),
		Long: "For one value, show its id, leader and group, or why it has none. For two, show a shortest chain of source rows\n" +
			"between them, and the pins that would part them. KEY may be an id's name. The exit status is 1 if a value has no id.",
		Example: "  idunify explain unify.yml email=ann@example.com\n  idunify explain unify.yml email=ann@example.com member_no=M1001 --format svg > why.svg",
	}
	format, idName := "text", command.Flags().String("id", "", "`NAME` of the id (default: the first)")
	command.Flags().Var(newChoice(&format, "text", "json", "dot", "svg"), "format", "how to print the answer")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, values []string) error {
		id, err := u.FindID(cmp.Or(*idName, idNamedIn(u, values)))
		questions := make([]explain.Question, len(values))
		for i := 0; i < len(values) && err == nil; i++ {
			questions[i], err = explain.ParseQuestion(id, values[i])
		}
		if err != nil {
			return err
		}
		return a.withPublished(ctx, u, func(e *engine.Engine, schema layout.Schema) error {
			result, err := published.Open(ctx, e, schema, id)
			if err != nil {
				return err
			}
			pins, err := a.readPins(ctx, u, result)
			if err != nil {
				fmt.Fprintln(a.stderr, "warning: the answer leaves out the pins, which can't be read:", printableLines(err.Error()))
			}
			explanation, err := explain.Explain(ctx, result, questions, pins)
			if err != nil {
				return err
			}
			return a.printExplanation(explanation, format)
		})
	})
}

func (a *app) readPins(ctx context.Context, u *config.Unification, result *published.Result) (explain.Pins, error) {
	if result.Pins == nil {
		return nil, nil
	}
	found, err := discover.SomeSources(ctx, result.Engine, u, a.dataDir(u), result.Pins)
	if err != nil {
		return nil, err
	}
	return explain.ReadPins(ctx, result, found.Tables[result.Pins])
}

// idNamedIn is the id that an argument gives a value of, or "".
func idNamedIn(u *config.Unification, arguments []string) string {
	for _, argument := range arguments {
		name, _, _ := strings.Cut(diag.Fold(argument), "=")
		isKey := slices.ContainsFunc(u.Keys, func(key *config.Key) bool { return key.Name == name })
		if _, err := u.FindID(name); err == nil && !isKey {
			return name
		}
	}
	return ""
}

func (a *app) printExplanation(explanation *explain.Explanation, format string) (err error) {
	switch {
	case a.json || format == "json":
		err = printJSON(a.stdout, explanation.Answer())
	case format == "svg":
		err = explanation.WriteSVG(a.stdout)
	case format == "dot":
		_, err = io.WriteString(a.stdout, explanation.DOT())
	default:
		_, err = io.WriteString(a.stdout, explanation.Text())
	}
	if err == nil && !explanation.Complete() {
		return errQuiet
	}
	return err
}

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "report CONFIG --out FILE", Short: "Write one HTML page on the quality of the result",
		Example: "  idunify report unify.yml --out report.html\n  idunify report unify.yml --out report.html --redact",
	}
	out := command.Flags().String("out", "", "the HTML `FILE` to write")
	redact := command.Flags().Bool("redact", false, "hide key values and ids")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		if *out == "" {
			return diag.Errorf("name the file to write: --out report.html")
		}
		if err := a.protectInputs("--out", *out); err != nil {
			return err
		}
		return a.withPublished(ctx, u, func(e *engine.Engine, schema layout.Schema) error {
			page, err := report.Read(ctx, e, schema, u, *redact)
			if err == nil {
				err = safefile.Write(*out, safefile.Private, page.Write)
			}
			if err == nil {
				fmt.Fprintf(a.stderr, "Wrote %s.\n", *out)
			}
			return err
		})
	})
}
