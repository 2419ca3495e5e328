package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/idunify/idunify/examples"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/discover"
	"github.com/idunify/idunify/internal/draft"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/safefile"
)

// draftConfig is `init DIR --from SOURCE`.
func (a *app) draftConfig(ctx context.Context, dir, from string) error {
	path := filepath.Join(dir, "unify.yml")
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, so nothing was written; name another folder", path)
	}
	info, err := os.Stat(from)
	isFolder := err == nil && info.IsDir()
	switch {
	case from == "":
		return diag.Errorf("--from needs a folder of files or, with --engine, a schema")
	case a.engine != "" || err != nil && os.Getenv("IDUNIFY_ENGINE") != "":
		return a.withEngine(ctx, toPlan, func(e *engine.Engine) error { return a.draftFromSchema(ctx, e, path, from, isFolder) })
	case err != nil:
		return diag.Errorf("there is no folder %s; for a schema of that name, add --engine", from)
	case !isFolder:
		return diag.Errorf("%s is a file, and --from takes a folder; name %s, or for a DuckDB file write --engine duckdb:FILE --from SCHEMA", from, filepath.Dir(from))
	}
	if !strings.HasPrefix(a.engineURL(), "duckdb:") {
		a.engine = defaultEngine // only DuckDB runs on files, so the printed commands must overrule the environment
	}
	return a.withFiles(ctx, func(e *engine.Engine) error { return a.draftFromFolder(ctx, e, path, from) })
}

// draftFromSchema falls back on a folder of that name, if the engine can read files.
func (a *app) draftFromSchema(ctx context.Context, e *engine.Engine, path, schema string, isFolder bool) error {
	source, err := draft.InSchema(ctx, e, schema)
	switch {
	case err != nil:
		return err
	case !source.IsEmpty():
		return a.writeDraft(ctx, e, source, path, "")
	case isFolder && e.Embedded:
		return a.draftFromFolder(ctx, e, path, schema)
	case isFolder:
		return diag.Errorf("catalog %q has no tables in a schema %q; to draft from the folder of that name, leave --engine out", e.Catalog, schema)
	}
	return diag.Errorf("the engine has no tables in a schema %q; check the name, --engine and your access", schema)
}

func (a *app) draftFromFolder(ctx context.Context, e *engine.Engine, path, folder string) error {
	source, err := draft.InFolder(ctx, e, folder)
	if err != nil {
		return err
	}
	if source.IsEmpty() {
		return diag.Errorf("%s holds no CSV, TSV, JSON or Parquet file, so nothing was written", folder)
	}
	return a.writeDraft(ctx, e, source, path, folder)
}

// writeDraft writes the config, checks it as validate would, and says how to run it. The folder is "" for a schema.
func (a *app) writeDraft(ctx context.Context, e *engine.Engine, source *draft.Source, path, folder string) error {
	drafted, err := source.Write(ctx, e)
	if err != nil {
		return err
	}
	if err := createDraftFiles(path, drafted.YAML); err != nil {
		return err
	}
	for _, why := range drafted.LeftOut {
		a.warn(diag.Problem{Message: why})
	}
	fmt.Fprintf(a.stdout, "Wrote %s.\n  Tables: %s\n  Keys, best first: %s\n", diag.Printable(path), strings.Join(drafted.Tables, ", "), strings.Join(drafted.Keys, ", "))
	if drafted.Doubts > 0 {
		fmt.Fprintf(a.stdout, "  Left as comments, for you to decide: %s\n", english.Plural(drafted.Doubts, "doubtful column", ""))
	}
	u, err := config.Load(path, config.Options{})
	if err != nil {
		return err
	}
	var data []string
	if folder == "" {
		folder = filepath.Dir(path)
	} else {
		data = []string{"--data", folder}
	}
	if _, err := discover.Sources(ctx, e, u, folder); err != nil {
		fmt.Fprintln(a.stderr, "The draft can't run until this is mended:")
		return err
	}
	fmt.Fprintf(a.stdout, "Next:\n  %s\n  %s\n  %s\n", a.commandLine("run", u, data...),
		a.commandLine("export", u, drafted.Master), a.commandLine("report", u, "--out", filepath.Join(filepath.Dir(path), "report.html")))
	return nil
}

// createDraftFiles writes the config, and beside it the schema for editors unless that is there.
// The config quotes cells, so it is private.
func createDraftFiles(path, yaml string) error {
	schema, err := examples.Shop.ReadFile("shop/" + draft.SchemaFile)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), safefile.PrivateFolder); err != nil {
		return err
	}
	if err := createFile(path, []byte(yaml)); err != nil {
		return err
	}
	if err := createFile(filepath.Join(filepath.Dir(path), draft.SchemaFile), schema); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// createFile fails if the file exists, and leaves none if it can't write it whole.
func createFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, safefile.Private)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
