//go:build cgo

package engine

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/duckdb/duckdb-go/v2"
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

// removeFile removes a database with its log. Windows refuses while it is open, and then it stays.
func removeFile(path string) {
	_ = os.Remove(path)
	_ = os.Remove(path + ".wal")
}

// RewriteFile replaces an embedded database by a copy, which has the older storage format and no bytes of deleted rows.
// The engine may only be closed afterwards.
func (e *Engine) RewriteFile(ctx context.Context) error {
	if !filepath.IsAbs(e.Database) {
		return nil // it is in memory
	}
	info, err := os.Stat(e.Database)
	if err != nil {
		return err
	}
	path, err := filepath.EvalSymlinks(e.Database)
	if err != nil {
		return err
	}
	partial := path + ".partial"
	removeFile(partial)
	defer removeFile(partial)
	copying := e.SQL.Render("copy database", struct{ Catalog, Path, Version string }{e.Catalog, partial, storageVersion})
	if err := errors.Join(e.Exec(ctx, SQL(copying)), os.Chmod(partial, info.Mode())); err != nil {
		return fmt.Errorf("copying %s, which is unchanged: %w", e.Database, err)
	}
	return os.Rename(partial, path)
}
