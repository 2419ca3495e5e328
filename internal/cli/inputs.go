package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/safefile"
	"github.com/idunify/idunify/internal/sourcefile"
	"github.com/idunify/idunify/internal/yamltree"
)

// input is a file that the command line names for reading.
type input struct{ path, role string }

// databasePath is "" unless the engine is a DuckDB file.
func (a *app) databasePath() string {
	address, _ := engine.ParseURL(a.engineURL()) // opening it reports a wrong one
	if address.Path == ":memory:" {
		return ""
	}
	return address.Path
}

func (a *app) settingsFiles() []input {
	var files []input
	for _, path := range yamltree.Files(a.configPath) {
		files = append(files, input{path, "a file of the config"})
	}
	for _, path := range yamltree.Files(a.config.ParamsFile) {
		files = append(files, input{path, "a file of --params"})
	}
	c := a.connection
	for _, path := range []string{c.TokenFile, c.CAFile, c.ClientCert, c.ClientKey, c.Kerberos.Keytab, c.Kerberos.CredentialCache, c.Kerberos.Config} {
		files = append(files, input{path, "a file that the connection needs"})
	}
	return files
}

// protectInputs refuses the paths that a flag would write to, if that would destroy an input or change what a source is. It passes over "".
func (a *app) protectInputs(flag string, paths ...string) error {
	inputs := a.settingsFiles()
	if database := a.databasePath(); database != "" {
		inputs = append(inputs, input{database, "the database"}, input{safefile.Resolve(database) + ".wal", "the database's log"})
	}
	return a.protect(inputs, flag, paths)
}

// protectInputsFromDatabase is protectInputs for the file of --engine.
func (a *app) protectInputsFromDatabase() error {
	return a.protect(a.settingsFiles(), "--engine", []string{a.databasePath()})
}

func (a *app) protect(inputs []input, flag string, paths []string) error {
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	if len(paths) == 0 {
		return nil
	}
	var sources []sourcefile.Territory
	if a.loaded != nil {
		for _, table := range allTables(a.loaded) {
			sources = append(sources, sourcefile.TerritoryOf(a.dataDir(a.loaded), table))
		}
	}
	for _, path := range paths {
		harm := harmOfWriting(safefile.PlaceOf(path), inputs, sources)
		if a.loaded == nil && a.configPath != "" && sourcefile.HasDataName(safefile.Resolve(path)) {
			harm = "may be a source of the config, which can't be read"
		}
		if harm != "" {
			return diag.Errorf("%s %s, so it is not written; name another place for %s", path, harm, flag)
		}
	}
	return nil
}

// harmOfWriting is "" for a place that is safe to write.
func harmOfWriting(place safefile.Place, inputs []input, sources []sourcefile.Territory) string {
	for _, file := range inputs {
		if file.path != "" && place.Same(safefile.PlaceOf(file.path)) {
			return "is " + file.role
		}
	}
	for _, source := range sources {
		if claim := source.ClaimOn(place); claim != sourcefile.NoClaim {
			return fmt.Sprintf("%s table %q", claim, source.Table.Name)
		}
	}
	return ""
}

// allTables includes the pins, and the tables that only load reads.
func allTables(u *config.Unification) []*config.Table { return slices.Concat(u.Tables, u.Unused) }

// isNamedForSource reports whether a file would be a source, if --data named its folder.
func isNamedForSource(u *config.Unification, path string) bool {
	return slices.ContainsFunc(allTables(u), func(table *config.Table) bool { return sourcefile.IsNamedFor(table, filepath.Base(path)) })
}
