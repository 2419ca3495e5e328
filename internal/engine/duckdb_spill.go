//go:build cgo

package engine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/idunify/idunify/internal/safefile"
)

const (
	// spillPrefix starts the name of each file that DuckDB spills.
	spillPrefix = "duckdb_temp_"
	// ownSpillFolder is made inside a folder that is not private.
	ownSpillFolder = "idunify_spill"
	// memorySpillPrefix starts the name of a temporary folder for a database in memory.
	memorySpillPrefix = "idunify-spill-"
)

// removeFiles removes a folder's files whose names start with a prefix, and then the folder if it is empty and no link.
func removeFiles(folder, prefix string) error {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.HasPrefix(entry.Name(), prefix) {
			err = errors.Join(err, os.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	removeIfEmpty(folder)
	return err
}

func removeIfEmpty(folder string) {
	if info, err := os.Lstat(folder); err == nil && info.IsDir() {
		_ = os.Remove(folder) // it fails for a folder that holds something
	}
}

// removeSpills empties a spill folder that no process uses of what DuckDB wrote.
func removeSpills(folder string) error {
	return errors.Join(removeFiles(filepath.Join(folder, ownSpillFolder), spillPrefix), removeFiles(folder, spillPrefix))
}

// memorySpill is where a database in memory spills. Left to itself, DuckDB would use .tmp in the working folder, which nothing clears.
type memorySpill struct {
	// folder is "" if the system has no temporary folder that can be written.
	folder string
	hold   *os.File
}

func newMemorySpill() *memorySpill {
	removeDeadMemorySpills()
	parent, err := os.MkdirTemp("", memorySpillPrefix)
	if err != nil {
		return &memorySpill{}
	}
	spill := &memorySpill{folder: filepath.Join(parent, ownSpillFolder)}
	spill.hold, _ = safefile.Hold(parent)              // what can't be locked is never taken for dead either
	_ = os.Mkdir(spill.folder, safefile.PrivateFolder) // else DuckDB tries, and says why it can't
	return spill
}

func (s *memorySpill) remove() {
	if s.folder != "" {
		_ = removeSpills(filepath.Dir(s.folder)) // a later process tries again
		_ = s.hold.Close()
	}
}

// removeDeadMemorySpills passes over the folders that it may not read, which are other users'.
func removeDeadMemorySpills() {
	// The inner folder is made once the outer one is held.
	folders, _ := fs.Glob(os.DirFS(os.TempDir()), memorySpillPrefix+"*/"+ownSpillFolder)
	for _, folder := range folders {
		parent := filepath.Join(os.TempDir(), filepath.Dir(folder))
		if hold, err := safefile.Hold(parent); err == nil {
			(&memorySpill{filepath.Join(parent, ownSpillFolder), hold}).remove()
		}
	}
}
