package sourcefile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
)

// entry finds a name in a folder, whatever its letter case. Going by the listing keeps a name such as ".." from leaving it.
func entry(dir, name string) (string, fs.FileInfo) {
	entries, _ := os.ReadDir(dir)
	found := ""
	for _, e := range entries {
		if e.Name() == name || found == "" && diag.Fold(e.Name()) == diag.Fold(name) {
			found = e.Name()
		}
	}
	info, err := os.Stat(filepath.Join(dir, found))
	if found == "" || err != nil {
		return "", nil
	}
	return filepath.Join(dir, found), info
}

// find returns a table's files, or none.
func (r *reader) find(dir string) ([]file, error) {
	matches := Candidates(dir, r.table)
	if len(matches) == 0 {
		return nil, nil
	}
	if len(matches) > 1 {
		r.warn("table %q is read from %s, and not from %s", r.table.Name, matches[0], strings.Join(matches[1:], " or "))
	}
	return r.walk(matches[0])
}

// Candidates returns the files and folders that have a table's name. The first is the one that is read.
func Candidates(dir string, table *config.Table) []string {
	dirs := []string{dir}
	if path, info := entry(dir, table.Database); path != "" && info.IsDir() {
		dirs = []string{path, dir}
	}
	for _, dir := range dirs {
		var matches []string
		for _, extension := range append(slices.Clone(extensions), "") {
			if path, info := entry(dir, table.Name+extension); path != "" && (extension != "" || info.IsDir()) {
				matches = append(matches, path)
			}
		}
		if len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// isHidden reports whether a name in a table's folder is passed over. Such names are markers and checksums, as in Hive.
func isHidden(name string) bool { return strings.ContainsAny(name[:1], "._") }

// walk lists a file, or the files of a folder.
func (r *reader) walk(root string) ([]file, error) {
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		f, err := fileAt(root, "")
		return []file{f}, err
	}
	r.folder = root
	var files []file
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		path := filepath.Join(root, name)
		switch format := tableFormat(d.Name()); {
		case format != "":
			return fmt.Errorf("%s is the folder of %s table (it holds %s), where only the log says which files count; "+
				"export the table to plain Parquet files, or run on a Trino catalog that reads it", root, format, name)
		case isHidden(d.Name()) && d.IsDir():
			return fs.SkipDir
		case isHidden(d.Name()) || d.IsDir():
		case extensionOf(name) == "" && unreadable.MatchString(diag.Fold(name)):
			return fmt.Errorf("%s can't be read, so its rows would be missing; save it as one of %s, or start its name with _ to leave it out", path, strings.Join(extensions, ", "))
		case extensionOf(name) == "":
			r.warn("%s is not read: its name ends in none of %s", path, strings.Join(extensions, ", "))
		default:
			f, err := fileAt(path, filepath.Dir(name))
			files = append(files, f)
			return err
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if files == nil {
		return nil, fmt.Errorf("the folder %s holds no file whose name ends in one of %s", root, strings.Join(extensions, ", "))
	}
	return r.ofOneFamily(files)
}

// tableFormat names the kind of table whose log has that name, or is "". Such a table keeps the files of deleted rows.
func tableFormat(name string) string {
	switch {
	case name == "_delta_log":
		return "a Delta Lake"
	case name == ".hoodie":
		return "a Hudi"
	case icebergMetadata.MatchString(name):
		return "an Iceberg"
	}
	return ""
}

var icebergMetadata = regexp.MustCompile(`^(v[0-9]+|[0-9]+-[-0-9a-f]+)(\.gz)?\.metadata\.json(\.gz)?$|^version-hint\.text$|^snap-.*\.avro$`)

// ofOneFamily refuses a mix of formats. A .json file among CSV or Parquet files is taken for a manifest.
func (r *reader) ofOneFamily(files []file) ([]file, error) {
	first := files[max(0, slices.IndexFunc(files, func(f file) bool { return f.format != "json" }))]
	var kept []file
	for _, f := range files {
		switch {
		case f.family() == first.family():
			kept = append(kept, f)
		case f.isManifestAmong(first.family()):
			r.warn("%s is not read: the table's files are %s", f.path, first.family())
		default:
			return nil, fmt.Errorf("%s and %s are of different formats; keep one format in a table's folder", first.path, f.path)
		}
	}
	return kept, nil
}
