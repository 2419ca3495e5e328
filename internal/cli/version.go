package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
)

// release is set by `make dist`.
var release string

func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		module = cmp.Or(info.Main.Version, module)
	}
	engines := "static: Trino and Presto, without DuckDB"
	if engine.HasDuckDB {
		engines = "Trino, Presto and DuckDB"
	}
	return fmt.Sprintf("%s (%s; state format %d; %s %s/%s)", cmp.Or(release, module), engines, layout.Format, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version, and the engines of this build", Args: arguments(0, 0), Example: "  idunify version",
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(a.stdout, "idunify", version())
			return err
		},
	}
}
