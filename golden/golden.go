// Package golden compares generated SQL with a folder of golden files.
package golden

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/idunify/idunify/internal/sqlfiles"
)

// Diff returns a unified diff from the folder's files to the given ones, by name, or "" if they are the same.
// A missing file shows as added, and a stale one as removed.
func Diff(dir string, files map[string]string) (string, error) {
	golden, err := sqlfiles.Read(dir)
	if err != nil {
		return "", err
	}
	return golden.Diff(files), nil
}

// Update writes the files into the folder, and removes the stale ones: those named like 001_task.sql that are not given.
func Update(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	golden, err := sqlfiles.Read(dir)
	if err != nil {
		return err
	}
	for name, text := range files {
		if old, exists := golden.Files[name]; !exists || old != text {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
		}
	}
	for name := range golden.Files {
		if _, exists := files[name]; !exists {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}
