// Package golden compares generated SQL with a folder of golden files.
package golden

import "github.com/idunify/idunify/internal/sqlfiles"

// Diff returns a unified diff from the folder's files to the given ones, by name, or "" if they are the same.
// A missing file shows as added, and a stale one as removed. Files that idunify did not compile are not stale.
func Diff(dir string, files map[string]string) (string, error) {
	golden, err := sqlfiles.Read(dir)
	if err != nil {
		return "", err
	}
	return golden.Diff(files), nil
}

// Update writes the files into the folder, and removes the stale ones: those that idunify compiled, and that are not given.
// It fails, and changes nothing, if a compiled file would take the place of one that idunify did not write.
func Update(dir string, files map[string]string) error {
	golden, err := sqlfiles.Read(dir)
	if err != nil {
		return err
	}
	return golden.Update(files)
}
