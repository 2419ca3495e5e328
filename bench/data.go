package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/idunify/idunify/internal/engine"
)

//go:embed *.sql *.yml shapes baseline
var files embed.FS

// The data is of 2023.
const (
	day       = 86400
	yearStart = 1672531200
	yearEnd   = yearStart + 365*day
)

var tables = map[string]string{
	"pageviews": "time BIGINT, path VARCHAR, client_id VARCHAR, global_id VARCHAR",
	"logins":    "time BIGINT, client_id VARCHAR, email VARCHAR",
	"crm":       "time BIGINT, member_id VARCHAR, email VARCHAR, name VARCHAR",
}

// fate is what happens to a source file between a benchmark's two runs.
type fate string

const (
	stays   fate = "stays"
	leaves  fate = "leaves"
	arrives fate = "arrives"
)

// path is a file's place before the change.
func (s site) path(table string, f fate) string {
	if f == arrives {
		return filepath.Join(s.dir, table+".arrives")
	}
	return filepath.Join(s.dir, table, string(f)+".parquet")
}

// generate writes each table's Parquet files, given a query for each, and counts the rows that are there before the change.
func (s site) generate(ctx context.Context, filesOf func(table string) map[fate]string) (rows int64, err error) {
	e, err := engine.Open(ctx, "duckdb::memory:", engine.Options{})
	if err != nil {
		return 0, err
	}
	defer e.Close()
	sizes := strings.NewReplacer("{people}", fmt.Sprint(*people), "{seed}", fmt.Sprint(*seed))
	for _, name := range []string{"random.sql", "shapes/" + s.shape + ".sql", "people.sql"} {
		sql, err := files.ReadFile(name)
		if err == nil {
			err = e.Exec(ctx, engine.SQL(sizes.Replace(string(sql))))
		}
		if err != nil {
			return 0, err
		}
	}
	for table := range tables {
		err = errors.Join(err, os.Mkdir(filepath.Join(s.dir, table), 0o700))
		for f, query := range filesOf(table) {
			err = errors.Join(err, e.Exec(ctx, engine.SQL(fmt.Sprintf("COPY (%s ORDER BY time) TO %s (FORMAT parquet)", query, e.Target.Literal(s.path(table, f))))))
		}
		count, failure := engine.Value[int64](ctx, e, engine.SQL("SELECT count(*) FROM "+s.source(e, table)))
		rows, err = rows+count, errors.Join(err, failure)
	}
	return rows, err
}

// between selects a table's rows from one time up to another.
func between(table string, from, to int) string {
	return fmt.Sprintf("FROM %s WHERE time >= %d AND time < %d", table, from, to)
}

// change has the files leave and arrive.
func (s site) change() (err error) {
	for table := range tables {
		err = errors.Join(err, os.RemoveAll(s.path(table, leaves)), os.Rename(s.path(table, arrives), filepath.Join(s.dir, table, "arrived.parquet")))
	}
	return err
}
