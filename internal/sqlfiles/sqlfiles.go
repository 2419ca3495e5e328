// Package sqlfiles reads and compares the numbered files of a script.
package sqlfiles

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// generated matches the names of a script's files. Any other file in a folder is the user's.
var generated = regexp.MustCompile(`^\d+_.+\.sql$`)

// Folder is a script's files by name, and where they are.
type Folder struct {
	Path  string
	Files map[string]string
}

// Read reads a folder. One that doesn't exist has no files.
func Read(dir string) (*Folder, error) {
	folder := &Folder{dir, map[string]string{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !generated.MatchString(entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		// Git may have checked the file out with CRLF.
		folder.Files[entry.Name()] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return folder, nil
}

// Diff returns a unified diff from the folder's files to the given ones, or "" if they are the same.
func (f *Folder) Diff(files map[string]string) string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(f.Files)), maps.Keys(files))
	slices.Sort(names)
	var diff strings.Builder
	for _, name := range slices.Compact(names) {
		from, to := filepath.Join(f.Path, name), filepath.Join(f.Path, name)
		if _, exists := f.Files[name]; !exists {
			from = "/dev/null"
		}
		if _, exists := files[name]; !exists {
			to = "/dev/null"
		}
		diff.WriteString(udiff.Unified(from, to, f.Files[name], files[name]))
		isEmptyFile := to != from && f.Files[name] == files[name]
		if isEmptyFile {
			diff.WriteString("--- " + from + "\n+++ " + to + "\n")
		}
	}
	return diff.String()
}
