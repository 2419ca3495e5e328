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
		Use: "profile CONFIG PERSON", Short: "Show all that the result holds about one person", Args: arguments(2, 2),
		Long: "Show a person's id, key values, master rows and merged ids. PERSON is KEY=VALUE, where KEY may be an id's name.\n" +
			"The exit status is 1 if there is no such person.",
		Example: "  idunify profile unify.yml email=ann@example.com\n  idunify profile unify.yml member_no=M1001 --rows --json > access.json",
	}
	idName := command.Flags().String("id", "", "`NAME` of the id (default: the first)")
	rows := command.Flags().Bool("rows", false, "add all of the person's enriched rows, as a request for access needs")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, person []string) error {
		id, err := u.FindID(cmp.Or(*idName, idNamedIn(u, person)))
		if err != nil {
			return err
		}
		question, err := explain.ParseQuestion(id, person[0])
		if err != nil {
			return err
		}
		return a.withPublished(ctx, u, func(e *engine.Engine, schema layout.Schema) error {
			result, err := published.Open(ctx, e, schema, id)
			if err != nil {
				return err
			}
			found, err := profile.Find(ctx, u, result, question, profile.Options{Rows: *rows})
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(a.stdout, found)
			}
			return found.WriteText(a.stdout)
		})
	})
}
