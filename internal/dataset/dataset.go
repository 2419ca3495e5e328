// Package dataset names a run's sources and outputs as other tools know them. It opens no engine.
package dataset

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/sourcefile"
)

// Dataset is a table or a file, named by OpenLineage's conventions.
type Dataset struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Site is where a config's outputs are.
type Site struct {
	Catalog, Schema string
	// engine has no user. Only a DuckDB's has a path, which is its file.
	engine url.URL
}

// NewSite locates an output schema. A DuckDB file's relative path starts at the absolute folder workDir.
func NewSite(engineURL, schema, workDir string) (Site, error) {
	address, err := engine.ParseURL(engineURL)
	if err != nil {
		return Site{}, err
	}
	if address.Path == "" {
		return Site{address.Catalog, schema, url.URL{Scheme: address.Dialect, Host: address.HostPort()}}, nil
	}
	path := address.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(workDir, path)
	}
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return Site{catalogOfFile(path), schema, url.URL{Scheme: address.Dialect, Path: path}}, nil
}

// catalogOfFile is the name under which DuckDB attaches a file.
func catalogOfFile(path string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	if slices.Contains([]string{"main", "system", "temp"}, diag.Fold(name)) {
		return name + "_db"
	}
	return name
}

func (s Site) isFile() bool { return s.engine.Path != "" }

func (s Site) table(catalog, schema, name string) Dataset {
	return Dataset{s.engine.Scheme + "://" + s.engine.Host + s.engine.Path, catalog + "." + schema + "." + name}
}

// Output is a table of the output schema.
func (s Site) Output(name string) Dataset { return s.table(s.Catalog, s.Schema, name) }

// OutputURI names an output as Airflow's Trino provider does: trino://host:port/catalog/schema/table. A DuckDB file stands for the catalog.
func (s Site) OutputURI(name string) string {
	uri := s.engine.String()
	if !s.isFile() {
		uri += "/" + url.PathEscape(s.Catalog)
	}
	return uri + "/" + url.PathEscape(s.Schema) + "/" + name
}

// Inputs lists each source once, pins included. DuckDB prefers the files of dataDir, so this looks there.
func (s Site) Inputs(u *config.Unification, dataDir string) []Dataset {
	var inputs []Dataset
	for _, table := range u.SourceTables() {
		if input := s.input(table, dataDir); !slices.Contains(inputs, input) {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

func (s Site) input(table *config.Table, dataDir string) Dataset {
	catalog := cmp.Or(diag.Fold(table.Catalog), s.Catalog)
	if s.isFile() {
		if paths := sourcefile.Candidates(dataDir, table); len(paths) > 0 {
			return Dataset{"file", filepath.ToSlash(paths[0])}
		}
		catalog = s.Catalog
	}
	return s.table(catalog, diag.Fold(table.Database), diag.Fold(table.Name))
}

// Published names the outputs of a run that skips these stages.
func Published(u *config.Unification, skip config.Stages) []string {
	built := *u
	built.IDs = slices.DeleteFunc(slices.Clone(u.IDs), skip.Has)
	if skip.Enrichments {
		built.Tables = nil
	}
	if skip.MasterTables {
		built.Masters = nil
	}
	return built.Outputs()
}
