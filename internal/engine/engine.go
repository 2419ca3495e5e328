// Package engine connects to Trino, Presto or DuckDB. Every statement that idunify sends goes through an Engine.
package engine

import (
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/templates"
)

// Engine is an open connection. It may be used from several goroutines.
type Engine struct {
	Target  dialect.Target
	SQL     templates.Set
	Catalog string
	// Embedded says that the engine runs in this process: it reads files, and ends when the process does.
	Embedded bool
	// Database tells embedded databases apart within this process.
	Database string
	// Session holds a server's session properties, once they are read.
	Session map[string]string
	// Intercept, if set, stands between each statement and the engine. Tests inject faults with it.
	Intercept func(statement Statement, send func() error) error

	db     *sql.DB
	driver driver
	log    func(Sent)
	// deniesSystemTables is set once the server has refused the user one of them.
	deniesSystemTables atomic.Bool
}

// driver is what differs between the embedded engine and a server.
type driver interface {
	// send runs do with the arguments that carry a statement's tags, and explains its error.
	send(statement Statement, do func(args ...any) error) (queryID string, err error)
	close(e *Engine) error
}

// Statement is SQL with what the engine should know about it.
type Statement struct {
	// SQL is one statement, or several that run as a transaction.
	SQL []string
	// Task is the part of a run that sends it. Tag names the run and the task in the server's own list of queries.
	Task, Tag string
	Write     Write
	// Session holds properties for this statement alone.
	Session map[string]string
	// Progress is called with the engine's own percentage, where it has one.
	Progress func(percent float64)
}

// Write says what kind of table a statement builds, so that the engine can write it as cheaply as that allows.
type Write int

// The kinds of table.
const (
	NoWrite Write = iota
	Output
	KeyedOutput // a row for each key value, so its texts hardly repeat
	Scratch     // never published
)

// Sent is a statement that the engine has answered.
type Sent struct {
	Statement
	At      time.Time
	Took    time.Duration
	QueryID string // "" on an embedded engine
	Failed  bool
}

// SQL makes a Statement without a tag.
func SQL(sql string) Statement { return Statement{SQL: []string{sql}} }

// Open connects to the engine at a URL.
func Open(ctx context.Context, url string, options Options) (*Engine, error) {
	address, err := ParseURL(url)
	if err != nil {
		return nil, err
	}
	if address.Dialect == "duckdb" {
		return openDuckDB(ctx, address.Path, options)
	}
	return openServer(ctx, address, options)
}

// Close ends the connection.
func (e *Engine) Close() error { return e.driver.close(e) }

func (e *Engine) send(ctx context.Context, statement Statement, do func(args ...any) error) error {
	send := func() error {
		at := time.Now()
		queryID, err := e.driver.send(statement, do)
		if e.log != nil {
			e.log(Sent{statement, at, time.Since(at), queryID, err != nil})
		}
		return err
	}
	var err error
	if e.Intercept != nil {
		err = e.Intercept(statement, send)
	} else {
		err = send()
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Exec runs a statement to its end.
func (e *Engine) Exec(ctx context.Context, statement Statement) error {
	return e.send(ctx, statement, func(args ...any) error {
		if len(statement.SQL) == 1 {
			_, err := e.db.ExecContext(ctx, statement.SQL[0], args...)
			return err
		}
		transaction, err := e.db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		for _, sql := range statement.SQL {
			if _, err := transaction.ExecContext(ctx, sql); err != nil {
				_ = transaction.Rollback() // the first error is the one that explains
				return err
			}
		}
		return transaction.Commit()
	})
}

// Row reads the current row's cells into pointers.
type Row interface {
	Scan(cells ...any) error
	Columns() ([]string, error)
}

// Each streams a query's rows.
func (e *Engine) Each(ctx context.Context, query Statement, visit func(Row) error) error {
	return e.each(ctx, query, func() {}, visit)
}

func (e *Engine) each(ctx context.Context, query Statement, start func(), visit func(Row) error) error {
	var visitErr error
	err := e.send(ctx, query, func(args ...any) error {
		rows, err := e.db.QueryContext(ctx, query.SQL[0], args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		start()
		for visitErr == nil && rows.Next() {
			visitErr = visit(rows)
		}
		return rows.Err()
	})
	if visitErr != nil {
		return visitErr
	}
	return err
}

// Collect returns a query's rows. The function gives the fields that a row's cells go into, in order.
func Collect[T any](ctx context.Context, e *Engine, query Statement, fields func(*T) []any) ([]T, error) {
	var all []T
	err := e.each(ctx, query, func() { all = nil }, func(row Row) error {
		var item T
		err := row.Scan(fields(&item)...)
		all = append(all, item)
		return err
	})
	return all, err
}

// Value returns the first cell of a query's first row, or the zero value if it has none.
func Value[T any](ctx context.Context, e *Engine, query Statement) (T, error) {
	values, err := Collect(ctx, e, query, func(value *sql.Null[T]) []any { return []any{value} })
	values = append(values, sql.Null[T]{})
	return values[0].V, err
}

// Texts reads all cells of a row as text.
func Texts(row Row) ([]sql.NullString, error) {
	names, err := row.Columns()
	if err != nil {
		return nil, err
	}
	cells, pointers := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range cells {
		pointers[i] = &cells[i]
	}
	return cells, row.Scan(pointers...)
}
