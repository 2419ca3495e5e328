package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/migrate"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/safefile"
	"github.com/idunify/idunify/internal/transfer"
)

// otherResult names the result that adopt and compare read.
type otherResult struct{ flag, schema, id string }

func addOtherFlags(command *cobra.Command, flag string) *otherResult {
	o := &otherResult{flag: flag}
	command.Flags().StringVar(&o.schema, flag, "", "the `SCHEMA` that holds the other result")
	command.Flags().StringVar(&o.id, "id", "", "`NAME` of one id (default: all that the schema has)")
	return o
}

func (a *app) withOthers(ctx context.Context, u *config.Unification, o *otherResult, work func(*engine.Engine, layout.Schema, []migrate.Other) error) error {
	if o.schema == "" {
		return diag.Errorf("name the schema that holds the other result: --%s SCHEMA", o.flag)
	}
	id, err := u.FindID(o.id)
	if err != nil {
		return err
	}
	ids := u.IDs
	if o.id != "" {
		ids = []*config.ID{id}
	}
	return a.withPublished(ctx, u, func(e *engine.Engine, own layout.Schema) error {
		others, absent, err := migrate.Find(ctx, e, layout.Schema{Catalog: e.Catalog, Name: o.schema}, ids)
		if err != nil {
			return err
		}
		for _, id := range absent {
			fmt.Fprintf(a.stderr, "warning: schema %s has no table %s, so %s is left out\n", diag.Printable(o.schema), id.Output(config.Lookup), id.Name)
		}
		return work(e, own, others)
	})
}

func keepingAdvice(id *config.ID) string {
	if id.Stable {
		return " The first run issues them, and stable keeps them."
	}
	return " To keep them through later merges and deletions too, add stable: true."
}

func (a *app) adoptCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "adopt CONFIG --from SCHEMA", Short: "Print the key_masks that keep the ids of the vendor's result",
		Long:    "Recover the masks from the graph, lookup and keys tables in SCHEMA, check them against every id there,\nand print the lines to paste into the config. Nothing is written.",
		Example: "  idunify adopt unify.yml --from cdp_unification_shop --engine trino://me@trino.example:443/hive",
	}
	from := addOtherFlags(command, "from")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		return a.withOthers(ctx, u, from, func(_ *engine.Engine, _ layout.Schema, others []migrate.Other) error {
			var lines strings.Builder
			for _, other := range others {
				adoption, err := other.Adopt(ctx)
				if err != nil {
					return err
				}
				fmt.Fprintf(&lines, "    # For %s (%s). They give all %s.%s\n    key_masks:\n", other.ID.Name, diag.Printable(other.ID.At.String()), count(adoption.IDs, "id"), keepingAdvice(other.ID))
				for _, key := range other.ID.Keys {
					if mask, known := adoption.Masks[key.Name]; known {
						fmt.Fprintf(&lines, "      %s: \"%x\"\n", key.Name, mask)
					} else {
						fmt.Fprintf(&lines, "      # %s leads no group, so it needs no mask.\n", key.Name)
					}
				}
			}
			_, err := io.WriteString(a.stdout, lines.String())
			return err
		})
	})
}

func (a *app) compareCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "compare CONFIG --with SCHEMA", Short: "Count the ids of another result that this one keeps and changes",
		Example: "  idunify compare unify.yml --schema trial --with cdp_unification_shop --out changes.csv",
	}
	with, out := addOtherFlags(command, "with"), command.Flags().String("out", "", "list the pairs of ids that differ in this CSV `FILE`")
	guarding := addSpreadsheetFlag(command.Flags())
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		if err := a.protectInputs("--out", *out); err != nil {
			return err
		}
		return a.withOthers(ctx, u, with, func(e *engine.Engine, schema layout.Schema, others []migrate.Other) (err error) {
			ours, counts := make([]*published.Result, len(others)), map[string]migrate.Counts{}
			for i, other := range others {
				ours[i], err = published.Open(ctx, e, schema, other.ID)
				if err != nil {
					return err
				}
				counts[other.ID.Name], err = other.Compare(ctx, ours[i])
				if err != nil {
					return err
				}
			}
			if *out != "" {
				err = safefile.Write(*out, safefile.Private, func(w io.Writer) error { return writeChanges(ctx, w, guarding(), others, ours) })
			}
			if a.json {
				return errors.Join(err, printJSON(a.stdout, struct {
					IDs map[string]migrate.Counts `json:"ids"`
				}{counts}))
			}
			for _, other := range others {
				c, n := counts[other.ID.Name], humanize.Comma
				fmt.Fprintf(a.stdout, "%s: of %s in %s, %s kept, %s renamed, %s merged, %s split, %s removed.\n", other.ID.Name,
					count(c.Total, "id"), diag.Printable(with.schema), n(c.Kept), n(c.Renamed), n(c.Merged), n(c.Split), n(c.Removed))
			}
			return err
		})
	})
}

func writeChanges(ctx context.Context, w io.Writer, guarding transfer.Guarding, others []migrate.Other, ours []*published.Result) error {
	file, err := transfer.NewCSVWriter(w, guarding, []transfer.CSVColumn{
		{Name: "previous_id", Exact: transfer.IsID}, {Name: "new_id", Exact: transfer.IsID}, {Name: "kind"}, {Name: "id_name"},
	})
	if err != nil {
		return err
	}
	for i := 0; i < len(others) && err == nil; i++ {
		err = others[i].EachChange(ctx, ours[i], func(previous, next, kind string) error { return file.Write(previous, next, kind, ours[i].Name) })
	}
	return errors.Join(err, file.Flush())
}
