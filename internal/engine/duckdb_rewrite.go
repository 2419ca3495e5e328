//go:build cgo

package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/idunify/idunify/internal/safefile"
)

const (
	// copySuffix follows the database's name in that of the private folder where it is copied, and is followed by a random number.
	copySuffix = ".partial-"
	// copyName starts the names of the copy and of its log.
	copyName = "idunify_copy"
)

func newCopyFolder(database string) (string, error) {
	return os.MkdirTemp(filepath.Dir(database), filepath.Base(database)+copySuffix)
}

// RewriteFile replaces an embedded database by a copy, which has the older storage format and no bytes of deleted rows.
// It fails too if files that a dead process left could not be removed. The engine may only be closed afterwards.
func (e *Engine) RewriteFile(ctx context.Context) error {
	file := e.driver.(*embedded).written
	if file == nil {
		return nil // it is in memory
	}
	if err := e.replaceByCopy(ctx, file); err != nil {
		return fmt.Errorf("copying %s, which is unchanged: %w", file.path, err)
	}
	if file.leftovers != nil {
		return fmt.Errorf("files that a killed process left may hold personal data; remove them: %w", file.leftovers)
	}
	return nil
}

func (e *Engine) replaceByCopy(ctx context.Context, file *writtenFile) error {
	original, err := os.Stat(file.path)
	if err != nil {
		return err
	}
	folder, err := newCopyFolder(file.path)
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, copyName)
	if err := e.copyWithinLimit(ctx, path); err != nil {
		return err
	}
	if err := safefile.CopyAccess(path, original); err != nil {
		return err
	}
	file.removeEmptyLog()
	file.isReplaced.Store(true)
	return os.Rename(path, file.path)
}

// copying is the data of the template that copies a database.
type copying struct {
	Catalog, Path, Version string
	MemoryBytes            uint64
	OnOneThread            bool
}

// copyWithinLimit gives DuckDB half of its memory limit, since it fills all that it has with blocks that it reads once, and the process needs room too.
// Each thread holds a block of each column, so a table that is too wide for that is copied with the whole limit, on one thread.
func (e *Engine) copyWithinLimit(ctx context.Context, path string) error {
	limit, err := e.memoryLimit(ctx)
	if err != nil {
		return err
	}
	err = e.Exec(ctx, SQL(e.SQL.Render("copy database", copying{e.Catalog, path, storageVersion, limit / 2, false})))
	if err == nil || !strings.Contains(err.Error(), "Out of Memory Error") {
		return err
	}
	if err := e.Exec(ctx, SQL(e.SQL.Render("abandon copy", nil))); err != nil {
		return err
	}
	_, _ = os.Remove(path), os.Remove(logOf(path)) // either may be missing
	return e.Exec(ctx, SQL(e.SQL.Render("copy database", copying{e.Catalog, path, storageVersion, limit, true})))
}

// removeCopies removes what a killed RewriteFile left of its copy.
func removeCopies(database string) error {
	dir, name := filepath.Split(database)
	entries, _ := os.ReadDir(dir) // a folder may let its files be used and not listed
	err := removeLooseCopy(database)
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), name+copySuffix) && strings.Trim(entry.Name()[len(name+copySuffix):], "0123456789") == "" {
			err = errors.Join(err, removeFiles(filepath.Join(dir, entry.Name()), copyName))
		}
	}
	return err
}

// removeLooseCopy removes the copy that releases before format 3 made beside the database. A file of that name that is no database stays.
func removeLooseCopy(database string) error {
	const checksumBytes, magic = 8, "DUCK"
	path := database + ".partial"
	if safefile.PlaceOf(path).Same(safefile.PlaceOf(database)) {
		return nil
	}
	start, _ := firstBytes(path, checksumBytes+int64(len(magic))) // what can't be read can't be told from a user's file
	if start[min(len(start), checksumBytes):] != magic {
		return nil
	}
	_ = os.Remove(logOf(path)) // there may be none
	return os.Remove(path)
}
