package sqlfiles

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/safefile"
)

// Update writes the files into the folder, and removes the compiled ones that are not given.
// It changes nothing if a compiled file would take the place of a user's.
func (f *Folder) Update(files map[string]string) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if f.others[name] != "" && isCompiled(name, files[name]) {
			return diag.Errorf("%s was not written by idunify, which needs that name, so nothing was written; move the file, or name another folder",
				filepath.Join(f.Path, name))
		}
	}
	if err := os.MkdirAll(f.Path, 0o777); err != nil {
		return err
	}
	var err error
	for _, name := range names {
		if old, exists := f.Files[name]; !exists || old != files[name] {
			err = errors.Join(err, safefile.Write(filepath.Join(f.Path, name), safefile.Ordinary, func(w io.Writer) error {
				_, err := io.WriteString(w, files[name])
				return err
			}))
		}
	}
	for name := range f.Files {
		if _, exists := files[name]; !exists {
			err = errors.Join(err, os.Remove(filepath.Join(f.Path, name)))
		}
	}
	return err
}
