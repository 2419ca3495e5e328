package sourcefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/safefile"
)

// Claim is what a path is to a table, worded to go between the two.
type Claim string

// The claims that a table can have on a path.
const (
	NoClaim  Claim = ""
	IsSource Claim = "is a source file of"
	InFolder Claim = "is in the source folder of"
	Shadows  Claim = "could from then on be read as the source of"
)

// HasDataName reports whether a path ends like a source file's.
func HasDataName(path string) bool { return extensionOf(path) != "" }

// IsNamedFor reports whether a file of that name is a table's, if it is in the right folder.
func IsNamedFor(table *config.Table, name string) bool {
	return HasDataName(name) && diag.Fold(name) == diag.Fold(table.Name)+extensionOf(name)
}

// Territory is where a table is read from, and where it is looked for. What does not exist is nil.
type Territory struct {
	Table *config.Table
	// source is the file or the folder that is read.
	data, database, source fs.FileInfo
	files                  []fs.FileInfo
}

// TerritoryOf looks at a table's files under the data folder.
func TerritoryOf(dir string, table *config.Table) Territory {
	t := Territory{Table: table}
	t.data, _ = os.Stat(dir)
	_, t.database = entry(dir, table.Database)
	candidates := Candidates(dir, table)
	if candidates != nil {
		t.source, _ = os.Stat(candidates[0])
	}
	for _, root := range candidates {
		t.addFile(root)
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error { // what can't be listed is not read either
			switch {
			case err != nil || name == ".":
			case isHidden(d.Name()) && d.IsDir():
				return fs.SkipDir
			case !isHidden(d.Name()) && HasDataName(name):
				t.addFile(filepath.Join(root, name))
			}
			return nil
		})
	}
	return t
}

func (t *Territory) addFile(path string) {
	if info, err := os.Stat(path); err == nil {
		t.files = append(t.files, info)
	}
}

// ClaimOn says how writing a file would change what is read for the table.
func (t Territory) ClaimOn(place safefile.Place) Claim {
	if slices.ContainsFunc(t.files, place.Is) {
		return IsSource
	}
	// A file that is there already, and is not read, may be written again.
	if names := place.Below(t.source); names != nil && !place.Exists() && !slices.ContainsFunc(names, isHidden) {
		return InFolder
	}
	inData := place.Below(t.data)
	isInDatabase := len(inData) > 1 && diag.Fold(inData[0]) == diag.Fold(t.Table.Database)
	if t.wouldFind(inData) || isInDatabase && t.wouldFind(inData[1:]) || t.wouldFind(place.Below(t.database)) {
		return Shadows
	}
	return NoClaim
}

// wouldFind takes the names that lead to a file from a folder in which the table is looked for.
func (t Territory) wouldFind(names []string) bool {
	if len(names) < 2 {
		return len(names) == 1 && IsNamedFor(t.Table, names[0])
	}
	isRead := HasDataName(names[len(names)-1]) && !slices.ContainsFunc(names[1:], isHidden)
	// For want of a file, a folder of the table's name is its source, whatever it holds.
	return diag.Fold(names[0]) == diag.Fold(t.Table.Name) && (isRead || t.source == nil)
}
