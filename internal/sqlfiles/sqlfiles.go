// Package sqlfiles reads, compares and writes the numbered files of a script.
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

var (
	numbered = regexp.MustCompile(`^\d+_(.+)\.sql$`)
	// taskName matches the tasks of this and earlier releases. All but a few have a dot.
	taskName = regexp.MustCompile(`^(\w+\.[\w.]+|prepare|get_next_high_water_mark|history|survey|days_read|marks_to_record|guard_sizes|guard_losses|record_state|publish)$`)
	// perFiles matches the SQL that follows from which files a source has; see templates/files/script.sql.
	perFiles = regexp.MustCompile(`(?ms)^ *-- From here on, it depends on the files\.$.*?^ *-- Up to here\.$`)
)

// Heading is the line that starts a task in a script.
func Heading(task string) string { return "-- ==== " + task + " ====\n" }

// isCompiled tells idunify's files from a user's: they are named for a task, and have its heading.
func isCompiled(name, text string) bool {
	match := numbered.FindStringSubmatch(name)
	return match != nil && taskName.MatchString(match[1]) && strings.Contains("\n"+text, "\n"+Heading(match[1]))
}

// Folder is a script's files by name, and where they are.
type Folder struct {
	Path  string
	Files map[string]string
	// others are the numbered files that idunify did not write. One counts only where a file of its name is wanted.
	others map[string]string
}

// Read reads a folder. One that doesn't exist has no files.
func Read(dir string) (*Folder, error) {
	folder := &Folder{dir, map[string]string{}, map[string]string{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !numbered.MatchString(entry.Name()) {
			continue
		}
		raw, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		// Git may have checked the file out with CRLF.
		text := strings.ReplaceAll(string(raw), "\r\n", "\n")
		if isCompiled(entry.Name(), text) {
			folder.Files[entry.Name()] = text
		} else {
			folder.others[entry.Name()] = text
		}
	}
	return folder, nil
}

// Diff returns a unified diff from the folder's files to the given ones, or "" if they are the same.
// Which files a source's folder holds is a parameter, so what follows from that alone is no difference.
func (f *Folder) Diff(files map[string]string) string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(f.Files)), maps.Keys(files))
	slices.Sort(names)
	var diff strings.Builder
	for _, name := range slices.Compact(names) {
		from, to := filepath.Join(f.Path, name), filepath.Join(f.Path, name)
		old, exists := f.Files[name]
		if !exists {
			old, exists = f.others[name]
		}
		if !exists {
			from = "/dev/null"
		}
		if _, isWanted := files[name]; !isWanted {
			to = "/dev/null"
		}
		if perFiles.ReplaceAllString(old, "") != perFiles.ReplaceAllString(files[name], "") {
			diff.WriteString(udiff.Unified(from, to, old, files[name]))
		}
		isEmptyFile := to != from && old == files[name]
		if isEmptyFile {
			diff.WriteString("--- " + from + "\n+++ " + to + "\n")
		}
	}
	return diff.String()
}
