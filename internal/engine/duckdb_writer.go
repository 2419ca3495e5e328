//go:build cgo

package engine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/safefile"
)

// writtenFile is a database that this process has open for writing, which keeps every other process out.
// It looks after the files beside it. It never opens the database itself, since closing that would drop DuckDB's lock.
type writtenFile struct {
	path, spillFolder string
	// leftovers says why some of what dead processes left is still there.
	leftovers error
	// isReplaced says that the path now leads to a copy, which another process may have opened.
	isReplaced atomic.Bool
	engines    int
}

// writtenFiles holds them by resolved path. Engines of one process on one file share a DuckDB.
var writtenFiles = struct {
	sync.Mutex
	byPath map[string]*writtenFile
}{byPath: map[string]*writtenFile{}}

func logOf(database string) string { return database + ".wal" }

// useWrittenFile is called once DuckDB has locked the file. The first engine clears what dead processes left.
func useWrittenFile(path string) (f *writtenFile, isFirst bool) {
	writtenFiles.Lock()
	defer writtenFiles.Unlock()
	f = writtenFiles.byPath[path]
	if f == nil || f.isReplaced.Load() {
		f = &writtenFile{path: path, spillFolder: path + ".tmp"}
		f.leftovers = errors.Join(removeSpills(f.spillFolder), removeCopies(path))
		removeDeadMemorySpills()
		if _, err := os.Lstat(f.spillFolder); err == nil {
			f.spillFolder = filepath.Join(f.spillFolder, ownSpillFolder) // the folder is the user's, with a mode of its own
		}
		writtenFiles.byPath[path] = f
	}
	f.engines++
	return f, f.engines == 1
}

// keepPrivate makes the spill folder and the log before DuckDB does, which would leave their modes to the umask.
// DuckDB removes the log at each checkpoint, so this is called around every statement. The log has the database's access.
// A failure is left to DuckDB, which reports it if it needs the file.
func (f *writtenFile) keepPrivate() {
	database, err := os.Stat(f.path)
	if err != nil || f.isReplaced.Load() {
		return
	}
	_ = os.Mkdir(f.spillFolder, safefile.PrivateFolder)
	if log, err := os.OpenFile(logOf(f.path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, safefile.Private); err == nil {
		_ = log.Close()
	}
	if log, err := os.Lstat(logOf(f.path)); err == nil && log.Mode().IsRegular() && log.Mode() != database.Mode() {
		_ = safefile.CopyAccess(logOf(f.path), database)
	}
}

// removeEmptyLog undoes keepPrivate. It needs the lock, and no statement may follow.
func (f *writtenFile) removeEmptyLog() {
	if log, err := os.Lstat(logOf(f.path)); err == nil && log.Size() == 0 && !f.isReplaced.Load() {
		_ = os.Remove(logOf(f.path)) // an empty log does no harm
	}
}

// release closes one of the engines, and tidies up after the last.
func (f *writtenFile) release(closeEngine func() error) error {
	writtenFiles.Lock()
	defer writtenFiles.Unlock()
	f.engines--
	if f.engines > 0 {
		return closeEngine()
	}
	if writtenFiles.byPath[f.path] == f {
		delete(writtenFiles.byPath, f.path)
	}
	f.removeEmptyLog()
	defer removeIfEmpty(f.spillFolder)
	return closeEngine()
}

// refuseStrangeLog fails if a file that is no log has the log's name, since DuckDB would delete it.
func refuseStrangeLog(database string) error {
	// A log starts with the number of its first field. A power cut may leave zeros there.
	start, err := firstBytes(logOf(database), 2)
	if err != nil || strings.HasPrefix("d\x00", start) || start[0] == 0 {
		return nil
	}
	return diag.Errorf("%s is not a log of DuckDB, which needs that name for its own; move the file away", logOf(database))
}

// firstBytes reads up to n bytes of a regular file.
func firstBytes(path string, n int64) (string, error) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return "", errors.Join(err, fs.ErrInvalid)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, n))
	return string(start), err
}
