package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/profile"
	"github.com/idunify/idunify/internal/published"
)

func (a *app) profileCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "profile CONFIG PERSON...", Short: "Show all that the result holds about one person", Args: arguments(2, -1),
		Long: "Show a person's id, key values, master rows and merged ids. PERSON is KEY=VALUE, where KEY may be an id's name; several must name one person.\n" +
			"A group with several values of the id's first key may be several people, so --rows needs each of those values, or --whole-group.\n" +
			"The exit status is 1 if there is no such person, or if it is not clear who is meant.",
		Example: "  idunify profile unify.yml email=ann@example.com\n  idunify profile unify.yml member_no=M1001 --rows --json > access.json",
	}
	var request profile.Request
	idName := command.Flags().String("id", "", "`NAME` of the id (default: the first)")
	command.Flags().BoolVar(&request.Rows, "rows", false, "add the person's own enriched rows, as a request for access needs")
	command.Flags().BoolVar(&request.WholeGroup, "whole-group", false, "take a group with several values of the first key for one person")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, names []string) error {
		id, err := u.FindID(cmp.Or(*idName, idNamedIn(u, names)))
		if err != nil {
			return err
		}
		for _, name := range names {
			question, err := explain.ParseQuestion(id, name)
			if err != nil {
				return err
			}
			request.Names = append(request.Names, question)
		}
		return a.withPublished(ctx, u, func(e *engine.Engine, schema layout.Schema) error {
			result, err := published.Open(ctx, e, schema, id)
			if err != nil {
				return err
			}
			return a.printProfile(ctx, u, result, request)
		})
	})
}

func (a *app) printProfile(ctx context.Context, u *config.Unification, result *published.Result, request profile.Request) error {
	from, err := profile.Open(ctx, u, result)
	if err != nil {
		return err
	}
	request.Pins = func() (explain.Pins, error) { return a.readPins(ctx, u, result) }
	found, err := profile.Find(ctx, from, request)
	switch {
	case err != nil:
		return err
	case a.json:
		return printJSON(a.stdout, found)
	}
	return found.WriteText(a.stdout)
}
