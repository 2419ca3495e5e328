package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/idunify/idunify/examples"
)

func (a *app) initCommand() *cobra.Command {
	var from string
	command := &cobra.Command{
		Use: "init [DIR]", Short: "Write a working example, or with --from draft a config for your own tables", Args: arguments(0, 1),
		Example: "  idunify init demo\n  idunify init mine --from exports\n  idunify init mine --from crm --engine trino://me@trino.example:8080/hive",
		RunE: func(command *cobra.Command, args []string) error {
			dir := append(args, ".")[0]
			if command.Flags().Changed("from") {
				return a.draftConfig(command.Context(), dir, from)
			}
			shop, err := fs.Sub(examples.Shop, "shop")
			if err != nil {
				return err
			}
			names, _ := fs.Glob(shop, "*") // the pattern is valid
			for _, name := range names {
				if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
					return fmt.Errorf("%s exists, so nothing was written; name another folder", filepath.Join(dir, name))
				}
			}
			if err := os.CopyFS(dir, shop); err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "Wrote %s.\nNext:\n  idunify run %s\n", strings.Join(names, ", "), shellescape.Quote(filepath.Join(dir, "unify.yml")))
			return nil
		},
	}
	command.Flags().StringVar(&from, "from", "", "`SOURCE` of the tables: a folder of files or, with --engine, a schema")
	return command
}
