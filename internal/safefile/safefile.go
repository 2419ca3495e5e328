// Package safefile replaces files whole, and gives nobody access to them who had none.
package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The modes of new files and folders, of which the umask may take more away.
const (
	// Private is for a file that holds personal data.
	Private       fs.FileMode = 0o600
	PrivateFolder fs.FileMode = 0o700
	Ordinary      fs.FileMode = 0o666
)

// Write is Replace for a writer.
func Write(path string, modeIfNew fs.FileMode, write func(io.Writer) error) error {
	return Replace(path, modeIfNew, func(partial string) error {
		file, err := os.OpenFile(partial, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	})
}

// Replace has an empty file filled, and only then puts it in the path's place. A link stays, and its target is replaced.
// A pipe, a device or the process's own output is filled where it is.
func Replace(path string, modeIfNew fs.FileMode, fill func(partial string) error) error {
	earlier, err := os.Stat(path)
	mode := Private
	switch {
	case errors.Is(err, fs.ErrNotExist):
		mode = modeIfNew
	case err != nil:
		return err
	case !earlier.Mode().IsRegular() || isOwnOutput(earlier):
		return fill(path)
	}
	target := Resolve(path)
	// The dot keeps a killed process's leftover from being read as a source.
	partial := filepath.Join(filepath.Dir(target), ".idunify-"+rand.Text()+".partial")
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("can't write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(partial)
	if err := errors.Join(file.Close(), fill(partial)); err != nil {
		return err
	}
	if earlier != nil {
		if err := CopyAccess(partial, earlier); err != nil {
			return err
		}
	}
	return os.Rename(partial, target)
}

func isOwnOutput(file fs.FileInfo) bool {
	for _, output := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := output.Stat(); err == nil && os.SameFile(info, file) {
			return true
		}
	}
	return false
}

// CopyAccess gives a file the owner, the group and the mode of another. If the group can't be the same, it gets no more than others do.
func CopyAccess(path string, model fs.FileInfo) error {
	const group, others = 0o070, 0o007
	mode := model.Mode().Perm()
	if err := copyOwners(path, model); err != nil {
		mode &= ^fs.FileMode(group) | mode&others<<3
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm() == mode {
		return nil // some file systems have one mode for all files, and refuse to set it
	}
	return os.Chmod(path, mode)
}
