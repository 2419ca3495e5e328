package sourcefile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
)

var extensions = []string{".csv", ".tsv", ".jsonl", ".parquet", ".csv.gz", ".tsv.gz", ".jsonl.gz"}

// file is a source file.
type file struct {
	path   string
	format string // csv, tsv, jsonl or parquet
	gzip   bool
}

func fileAt(path string) (file, bool) {
	for _, extension := range extensions {
		if strings.HasSuffix(diag.Fold(path), extension) {
			format, gzip := strings.CutSuffix(extension[1:], ".gz")
			return file{path, format, gzip}, true
		}
	}
	return file{}, false
}

// pattern is the path as DuckDB must be given it, since it expands wildcards.
func (f file) pattern() string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(filepath.ToSlash(f.path))
}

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
	dirs := []string{dir}
	if path, info := entry(dir, r.table.Database); path != "" && info.IsDir() {
		dirs = []string{path, dir}
	}
	for _, dir := range dirs {
		var matches []string
		for _, extension := range append(slices.Clone(extensions), "") {
			if path, info := entry(dir, r.table.Name+extension); path != "" && (extension != "" || info.IsDir()) {
				matches = append(matches, path)
			}
		}
		if len(matches) > 1 {
			r.warn("table %q is read from %s, and not from %s", r.table.Name, matches[0], strings.Join(matches[1:], " or "))
		}
		if len(matches) > 0 {
			return r.walk(matches[0])
		}
	}
	return nil, nil
}

// walk lists a file, or the files of a folder. Names that start with . or _ are markers and checksums, as in Hive.
func (r *reader) walk(root string) ([]file, error) {
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		f, _ := fileAt(root)
		return []file{f}, nil
	}
	var files []file
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		hidden := name != "." && err == nil && strings.ContainsAny(d.Name()[:1], "._")
		f, known := fileAt(filepath.Join(root, name))
		switch {
		case hidden && d.IsDir():
			return fs.SkipDir
		case err != nil || hidden || d.IsDir():
		case known:
			files, r.partitioned = append(files, f), r.partitioned || strings.Contains(filepath.Dir(name), "=")
		default:
			r.warn("%s is not read: its name ends in none of %s", filepath.Join(root, name), strings.Join(extensions, ", "))
		}
		return err
	})
	if err == nil && files == nil {
		err = fmt.Errorf("the folder %s holds no %s file", root, strings.Join(extensions[:4], ", "))
	}
	return files, err
}
