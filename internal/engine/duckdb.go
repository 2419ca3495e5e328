//go:build cgo

package engine

import (
	"cmp"
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/safefile"
	"github.com/idunify/idunify/templates"
)

// HasDuckDB says whether this build embeds DuckDB.
const HasDuckDB = true

const inMemory = ":memory:"

// embedded sends statements to DuckDB.
type embedded struct {
	// created is the file that opening made, or nil. It is removed again if nothing was ever put into it.
	created *newFile
	// written is nil for a reader and in memory, and memory is nil for a file.
	written *writtenFile
	memory  *memorySpill
	// closing makes a second Close harmless, when the files may be another process's.
	closing sync.Once
}

// readerPatience outlasts an export or a look at a person, and not a notebook that was left open.
const readerPatience = 30 * time.Second

func openDuckDB(ctx context.Context, path string, options Options) (*Engine, error) {
	target, err := dialect.New("duckdb", options.Connector)
	if err != nil {
		return nil, err
	}
	if len(options.Session) > 0 {
		return nil, diag.Errorf("--session sets a server's properties, and DuckDB has none")
	}
	settings := url.Values{
		"autoinstall_known_extensions": {"false"}, "autoload_known_extensions": {"false"}, "storage_compatibility_version": {storageVersion},
	}
	driver := &embedded{}
	info, err := os.Stat(path)
	switch missing := errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0; {
	case path == inMemory:
	case missing && options.ReadOnly:
		path = inMemory // it reads as an empty database
	case missing:
		driver.created = &newFile{safefile.Resolve(path), info}
	case options.ReadOnly:
		settings.Set("access_mode", "read_only")
	}
	connector, err := driver.open(ctx, path, settings, options)
	if err != nil {
		return nil, err
	}
	e := &Engine{Target: target, SQL: templates.For(target), Embedded: true, db: sql.OpenDB(connector), driver: driver, log: options.Log}
	e.Database = safefile.Resolve(path)
	if path == inMemory {
		e.Database = fmt.Sprintf("%p", e)
	}
	err = driver.settleFiles(ctx, e, path, options.ReadOnly)
	if err == nil {
		err = e.configure(ctx, options)
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (d *embedded) open(ctx context.Context, path string, settings url.Values, options Options) (*duckdb.Connector, error) {
	if path != inMemory && !options.ReadOnly {
		if err := refuseStrangeLog(safefile.Resolve(path)); err != nil {
			return nil, err
		}
	}
	if d.created != nil {
		d.created.create(ctx, settings)
		if _, err := os.Readlink(path); err == nil {
			path = d.created.path // DuckDB would put the log beside the link, where no later process looks
		}
	}
	connector, err := connect(ctx, path, settings, cmp.Or(options.ReaderPatience, readerPatience))
	if _, isBusy := errors.AsType[*BusyError](err); err != nil && !isBusy && d.created != nil {
		d.created.undo()
	}
	return connector, err
}

// settleFiles takes charge of the files of a database that has just been opened.
// A reader leaves its spill folder to DuckDB, and shares it with the other readers.
func (d *embedded) settleFiles(ctx context.Context, e *Engine, path string, isReader bool) error {
	spillTo := func(folder string) error { return e.Exec(ctx, SQL(e.SQL.Render("spill folder", folder))) }
	if path == inMemory {
		d.memory = newMemorySpill()
		return spillTo(d.memory.folder)
	}
	if d.created != nil {
		if err := d.created.restrict(); err != nil {
			return err
		}
	}
	isStored, err := Value[bool](ctx, e, SQL(e.SQL.Render("is stored", nil)))
	switch {
	case err != nil:
		return err
	case !isStored:
		// DuckDB shows a CSV, JSON or Parquet file as a database in memory, where a run's result would be lost.
		return diag.Errorf("%s is a file of data, and --engine needs a DuckDB database; name another file", path)
	case isReader:
		return nil
	}
	var isFirst bool
	d.written, isFirst = useWrittenFile(e.Database)
	if !isFirst {
		return nil
	}
	return spillTo(d.written.spillFolder)
}

func (e *Engine) configure(ctx context.Context, options Options) error {
	if options.MemoryLimit != "" {
		if err := e.Exec(ctx, SQL(e.SQL.Render("memory limit", options.MemoryLimit))); err != nil {
			return diag.Errorf("--memory-limit %q is not a size such as 4GB: %v", options.MemoryLimit, err)
		}
	}
	for _, statement := range []string{e.SQL.Render("embedded settings", nil), e.SQL.Render("attach scratch", layout.MemoryCatalog)} {
		if err := e.Exec(ctx, SQL(statement)); err != nil {
			return err
		}
	}
	connection, err := e.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	// A second Engine on the same file shares the first one's functions.
	if err := duckdb.RegisterScalarUDF(connection, javaregexp.FunctionName, &regexpFunction{}); err != nil {
		if _, missing := connection.ExecContext(ctx, e.SQL.Render("try function", javaregexp.FunctionName)); missing != nil {
			return err
		}
	}
	e.Catalog, err = Value[string](ctx, e, SQL(e.SQL.Render("current catalog", nil)))
	return err
}

func (d *embedded) send(_ Statement, do func(args ...any) error) (string, error) {
	if d.written != nil {
		d.written.keepPrivate()
		defer d.written.keepPrivate()
	}
	if err := do(); err != nil {
		return "", &Error{Message: strings.TrimPrefix(firstLines(err.Error()), "Invalid Input Error: ")}
	}
	return "", nil
}

func (d *embedded) close(e *Engine) (err error) {
	d.closing.Do(func() { err = d.closeAndTidy(e) })
	return err
}

func (d *embedded) closeAndTidy(e *Engine) error {
	if d.created != nil {
		if tables, err := Value[int64](context.Background(), e, SQL(e.SQL.Render("count stored", nil))); err == nil && tables == 0 {
			// While the file is still locked, so that no other run has begun to use it.
			d.created.undo()
		}
	}
	if d.memory != nil {
		defer d.memory.remove()
	}
	if d.written != nil {
		return d.written.release(e.db.Close)
	}
	return e.db.Close()
}

// firstLines keeps the part of a message that names the cause, without the SQL that the engine repeats.
func firstLines(message string) string {
	message, _, _ = strings.Cut(message, "\n\nLINE ")
	return strings.TrimSpace(message)
}

// regexpFunction matches the patterns that RE2 can't express.
type regexpFunction struct{ matchers sync.Map }

func (*regexpFunction) Config() duckdb.ScalarFuncConfig {
	text, _ := duckdb.NewTypeInfo(duckdb.TYPE_VARCHAR) // plain types can't fail
	boolean, _ := duckdb.NewTypeInfo(duckdb.TYPE_BOOLEAN)
	return duckdb.ScalarFuncConfig{InputTypeInfos: []duckdb.TypeInfo{text, text}, ResultTypeInfo: boolean}
}

func (f *regexpFunction) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []sqldriver.Value) (any, error) {
		text, pattern := values[0].(string), values[1].(string)
		matcher, known := f.matchers.Load(pattern)
		if !known {
			var err error
			matcher, err = javaregexp.NewMatcher(pattern)
			if err != nil {
				return nil, err
			}
			f.matchers.Store(pattern, matcher)
		}
		return matcher.(javaregexp.Matcher).Find(text)
	}}
}
