package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
)

func (a *app) convertCommand() *cobra.Command {
	return &cobra.Command{
		Use: "convert", Short: "Rewrite a DuckDB file so that DuckDB 1.4 and later can open it", Args: arguments(0, 0),
		Long:    "Rewrite the DuckDB file of --engine in the storage format that new files have. It needs room for a copy.",
		Example: "  idunify convert --engine duckdb:idunify.duckdb",
		RunE: func(command *cobra.Command, _ []string) error {
			address, err := engine.ParseURL(a.engineURL())
			if err != nil {
				return err
			}
			if _, err := os.Stat(address.Path); err != nil {
				return diag.Errorf("convert needs --engine duckdb:FILE, with a file that exists")
			}
			return a.withEngine(command.Context(), toRun, func(e *engine.Engine) error {
				if err := e.RewriteFile(command.Context()); err != nil {
					return err
				}
				fmt.Fprintf(a.stdout, "Converted %s.\n", diag.Printable(address.Path))
				return nil
			})
		},
	}
}
