package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/safefile"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/transfer"
)

func (a *app) loadCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "load CONFIG", Short: "Create the source tables on an engine from files",
		Long:    "Create the source tables on --engine from the files in --data, to try a config on a cluster.",
		Example: "  idunify load unify.yml --data . --engine trino://me@localhost:8080/hive",
	}
	replace := command.Flags().Bool("replace", false, "overwrite tables that exist")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		return a.withFiles(ctx, func(files *engine.Engine) error {
			return a.withEngine(ctx, toLoad, func(target *engine.Engine) error {
				if target.Embedded {
					files = target
				}
				return transfer.Loader{
					Files: files, Target: target, Dir: a.dataDir(u), Replace: *replace, Location: a.location,
					Warn: func(warning diag.Problem) { a.warn(warning) },
					Done: func(table string, rows int64) {
						fmt.Fprintf(a.stdout, "Loaded %s: %s.\n", diag.Printable(table), count(rows, "row"))
					},
				}.Load(ctx, u)
			})
		})
	})
}

type exportFlags struct {
	out, format string
	guarding    transfer.Guarding
	// onlyChanged says that changedSince was given.
	onlyChanged  bool
	changedSince time.Time
}

// addSpreadsheetFlag returns what the flag says, once the command line is parsed.
func addSpreadsheetFlag(flags *pflag.FlagSet) func() transfer.Guarding {
	guardsAll := flags.Bool("spreadsheet", false, "in CSV, put an apostrophe before all text that starts like a formula, or with =false before none "+
		"(default: before formulas, but not ids, key values, numbers and phone numbers)")
	return func() transfer.Guarding {
		switch {
		case *guardsAll:
			return transfer.GuardAll
		case flags.Changed("spreadsheet"):
			return transfer.GuardNone
		}
		return transfer.GuardFormulas
	}
}

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "export CONFIG [TABLE...]", Short: "Print an output table, or write output tables to files", Args: arguments(1, -1),
		Example: "  idunify export unify.yml people\n  idunify export unify.yml --out results/ --format jsonl",
	}
	flags := exportFlags{format: "csv"}
	command.Flags().StringVar(&flags.out, "out", "", "write <table>.<format> into `DIR`, for all output tables unless some are named")
	command.Flags().Var(newChoice(&flags.format, "csv", "jsonl", "parquet"), "format", "parquet needs DuckDB and --out")
	guarding := addSpreadsheetFlag(command.Flags())
	command.Flags().Var(clock{&flags.changedSince}, "changed-since", "only the rows of a master table or its _removed table whose changed_at or removed_at is later than `TIME`: Unix seconds or RFC 3339")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, names []string) error {
		flags.onlyChanged, flags.guarding = command.Flags().Changed("changed-since"), guarding()
		if flags.onlyChanged {
			if err := checkHaveChangedAt(u, names); err != nil {
				return err
			}
		}
		switch {
		case flags.out == "" && len(names) != 1:
			return diag.Errorf("name one table to print, or pass --out DIR; %s", diag.Suggest("", u.Outputs()))
		case flags.out == "" && flags.format == "parquet":
			return diag.Errorf("--format parquet writes files; pass --out DIR")
		case flags.guarding == transfer.GuardAll && flags.format != "csv":
			return diag.Errorf("--spreadsheet goes with --format csv")
		}
		return a.withPublished(ctx, u, func(e *engine.Engine, schema layout.Schema) error {
			return a.export(ctx, e, schema, u, names, flags)
		})
	})
}

func (a *app) export(ctx context.Context, e *engine.Engine, schema layout.Schema, u *config.Unification, names []string, flags exportFlags) error {
	if flags.format == "parquet" && !e.Embedded {
		return diag.Errorf("--format parquet needs DuckDB; from a server, export csv or jsonl")
	}
	listing, err := e.Tables(ctx, schema)
	if err != nil {
		return err
	}
	names, err = exportable(u, names, listing)
	if err != nil {
		return err
	}
	columns, err := e.Columns(ctx, schema, names)
	if err != nil {
		return err
	}
	files := make([]exportFile, len(names))
	for i, name := range names {
		table := transfer.Table{Engine: e, SQL: schema.Table(name), Columns: columns[name]}
		if flags.onlyChanged {
			column := config.ChangedAtColumn
			if name != u.MasterOf(name).Name {
				column = config.RemovedAtColumn
			}
			if _, exists := sqltype.Find(table.Columns, column); !exists {
				return diag.Errorf("%s was published without changed_at; the next run adds it", name)
			}
			table = table.ChangedSince(column, flags.changedSince)
		}
		files[i] = exportFile{table, name, filepath.Join(flags.out, name+"."+flags.format)}
	}
	if flags.out == "" {
		return files[0].writeText(ctx, a.stdout, u, flags)
	}
	return a.exportToFolder(ctx, u, files, flags)
}

// exportFile is an output table, and where it goes under --out.
type exportFile struct {
	table      transfer.Table
	name, path string
}

func (f exportFile) writeText(ctx context.Context, w io.Writer, u *config.Unification, flags exportFlags) error {
	if flags.format == "jsonl" {
		return f.table.WriteJSONLines(ctx, w)
	}
	return f.table.WriteCSV(ctx, w, flags.guarding, func(column string) transfer.Exact { return transfer.ExactCells(u, f.name, column) })
}

// exportToFolder checks every path before it writes a file.
func (a *app) exportToFolder(ctx context.Context, u *config.Unification, files []exportFile, flags exportFlags) error {
	for _, file := range files {
		if err := a.protectInputs("--out", file.path); err != nil {
			return err
		}
		// The run may have had a --data that this command was not given.
		info, err := os.Stat(file.path)
		if err == nil && info.Mode().IsRegular() && isNamedForSource(u, file.path) && !file.table.WasExportedTo(ctx, file.path, flags.format) {
			return diag.Errorf("%s has the name of a source table and is no earlier export, so it is not written; name another place for --out", file.path)
		}
	}
	if err := os.MkdirAll(flags.out, safefile.PrivateFolder); err != nil {
		return err
	}
	for _, file := range files {
		var err error
		if flags.format == "parquet" {
			err = safefile.Replace(file.path, safefile.Private, func(partial string) error { return file.table.WriteParquet(ctx, partial) })
		} else {
			err = safefile.Write(file.path, safefile.Private, func(w io.Writer) error { return file.writeText(ctx, w, u, flags) })
		}
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(a.stderr, "Wrote %s to %s.\n", count(int64(len(files)), "file"), flags.out)
	return nil
}

// checkHaveChangedAt refuses --changed-since for all but master tables with changed_at, and their lists of removed ids.
func checkHaveChangedAt(u *config.Unification, names []string) error {
	if len(names) == 0 {
		return diag.Errorf("--changed-since needs the name of a master table")
	}
	var masters []string
	for _, master := range u.Masters {
		masters = append(masters, master.Name)
	}
	for _, name := range names {
		switch i := slices.Index(masters, diag.Fold(name)); {
		case i < 0 && u.MasterOf(diag.Fold(name)) != nil:
		case i < 0:
			return diag.Errorf("--changed-since goes with a master table, and %q is none; %s", name, diag.Suggest(name, masters))
		case !u.Masters[i].HasChangedAt:
			return diag.Errorf("--changed-since needs the column changed_at; give master table %s `changed_at: true`, and run again", masters[i])
		}
	}
	return nil
}

// exportable checks the names, or with none returns all output tables that exist.
func exportable(u *config.Unification, names []string, listing map[string]engine.Listed) ([]string, error) {
	outputs := u.Outputs()
	var existing []string
	for name := range listing {
		if slices.Contains(outputs, name) || slices.ContainsFunc(u.IDs, func(id *config.ID) bool { return id.IsLoopTable(name) }) {
			existing = append(existing, name)
		}
	}
	slices.Sort(existing)
	for i, name := range names {
		names[i] = diag.Fold(name)
		switch {
		case slices.Contains(existing, names[i]):
		case slices.Contains(outputs, names[i]):
			return nil, published.Missing(name)
		default:
			return nil, diag.Errorf("%q is not an output table; %s", name, diag.Suggest(name, outputs))
		}
	}
	switch {
	case existing == nil:
		return nil, published.Missing(outputs[0])
	case len(names) == 0:
		return existing, nil
	}
	return names, nil
}
