//go:build cgo

package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/duckdb/duckdb-go/v2"

	"github.com/idunify/idunify/internal/safefile"
)

// storageVersion is the oldest DuckDB that must be able to open the files.
const storageVersion = "v1.4.0"

var lockHolder = regexp.MustCompile(`(?s)lock is held in (.*?\(PID \d+\))|already open in\s+(.*?\(PID \d+\))`)

// connect opens a database. A writer waits for readers to leave, for as long as its patience lasts.
func connect(ctx context.Context, path string, settings url.Values, patience time.Duration) (*duckdb.Connector, error) {
	name, err := driverPath(path)
	if err != nil {
		return nil, err
	}
	return backoff.Retry(ctx, func() (*duckdb.Connector, error) {
		connector, err := duckdb.NewConnector(name+"?"+settings.Encode(), nil)
		if err == nil {
			return connector, nil
		}
		holder := lockHolder.FindStringSubmatch(err.Error())
		if holder == nil {
			return nil, backoff.Permanent(fmt.Errorf("can't open %s: %w", path, err))
		}
		// DuckDB offers to open the file for reading only if no writer has it.
		busy := &BusyError{Holder: fmt.Sprintf("%s%s has %s open", holder[1], holder[2], path), IsReader: strings.Contains(err.Error(), "in read-only mode")}
		if !busy.IsReader {
			return nil, backoff.Permanent(busy)
		}
		return nil, busy
	}, backoff.WithBackOff(backoff.NewConstantBackOff(200*time.Millisecond)), backoff.WithMaxElapsedTime(patience))
}

// driverPath spells a path for the driver, which parses it as a URL and then opens it as it is written.
// Only an opaque URL may hold any %, so such a path is made relative, and gets a scheme that DuckDB passes over.
func driverPath(path string) (string, error) {
	if !strings.Contains(path, "%") {
		return path, nil
	}
	here, err := os.Getwd()
	if err != nil || !filepath.IsAbs(path) {
		return "duckdb:" + path, err
	}
	here, err = filepath.EvalSymlinks(here)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(here, path)
	return "duckdb:" + relative, err
}

// newFile is a database that opening has to create.
type newFile struct {
	path string
	// stub is the empty file that was in its place, as a full disk leaves one, or nil.
	stub fs.FileInfo
}

// create makes an empty database in a private folder and links it into place, since whoever opened it before it was restricted could go on reading it.
// Where that fails, as on a file system without hard links, opening creates the file or says why it can't.
func (f *newFile) create(ctx context.Context, settings url.Values) {
	if f.stub != nil {
		_ = os.Remove(f.path) // DuckDB refuses an empty file
	}
	if _, err := os.Lstat(logOf(f.path)); err == nil {
		return // DuckDB discards a log that has lost its database only if it creates the file itself
	}
	folder, err := newCopyFolder(f.path)
	if err != nil {
		return
	}
	defer os.RemoveAll(folder)
	empty := filepath.Join(folder, copyName)
	connector, err := connect(ctx, empty, settings, readerPatience)
	if err != nil {
		return
	}
	if err := errors.Join(connector.Close(), os.Chmod(empty, safefile.Private)); err == nil {
		_ = os.Link(empty, f.path)
	}
}

// restrict is called before anything is stored.
func (f *newFile) restrict() error {
	if f.stub != nil {
		return safefile.CopyAccess(f.path, f.stub)
	}
	_ = os.Chmod(f.path, safefile.Private) // it fails only on a file system without modes
	return nil
}

// undo leaves the path as it was. Windows refuses to remove an open file, and then that stays.
func (f *newFile) undo() {
	_ = os.Remove(logOf(f.path))
	_ = os.Remove(f.path)
	if f.stub == nil {
		return
	}
	if stub, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, safefile.Private); err == nil {
		_ = errors.Join(stub.Close(), f.restrict())
	}
}
