// Package golden compares generated SQL with a folder of golden files.
package golden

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

// generated matches the names of a script's files. Any other file in the folder is the user's, and is left alone.
var generated = regexp.MustCompile(`^\d+_.+\.sql$`)

func existing(dir string) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	}
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() && generated.MatchString(entry.Name()) {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			// Git may have checked the file out with CRLF.
			files[entry.Name()] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return files, err
}

// Diff returns a unified diff from the folder's files to the given ones, by name, or "" if they are the same.
// A missing file shows as added, and a stale one as removed.
func Diff(dir string, files map[string]string) (string, error) {
	golden, err := existing(dir)
	if err != nil {
		return "", err
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(golden)), maps.Keys(files))
	slices.Sort(names)
	var diff strings.Builder
	for _, name := range slices.Compact(names) {
		from, to := filepath.Join(dir, name), filepath.Join(dir, name)
		if _, ok := golden[name]; !ok {
			from = "/dev/null"
		}
		if _, ok := files[name]; !ok {
			to = "/dev/null"
		}
		if diff.WriteString(udiff.Unified(from, to, golden[name], files[name])); to != from && golden[name] == files[name] {
			diff.WriteString("--- " + from + "\n+++ " + to + "\n")
		}
	}
	return diff.String(), nil
}

// Update writes the files into the folder, and removes the stale ones: those named like 001_task.sql that are not given.
func Update(dir string, files map[string]string) error {
	golden, err := existing(dir)
	if err = errors.Join(err, os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	for name, text := range files {
		if old, ok := golden[name]; !ok || old != text {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
		}
	}
	for name := range golden {
		if _, ok := files[name]; !ok {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}
