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

//go:embed *.sql shapes unify.yml
var files embed.FS

// lastPercent is when the last hundredth of 2023 starts. Rows from then on are the increment.
const lastPercent = 1672531200 + 365*86400*99/100

var tables = map[string]string{
	"pageviews": "time BIGINT, path VARCHAR, client_id VARCHAR, global_id VARCHAR",
	"logins":    "time BIGINT, client_id VARCHAR, email VARCHAR",
	"crm":       "time BIGINT, member_id VARCHAR, email VARCHAR, name VARCHAR",
}

// generate writes the config, a folder of Parquet for each table, and beside it the table's increment.
func generate(ctx context.Context, dir, shape string, people, seed int) (rows int64, err error) {
	e, err := engine.Open(ctx, "duckdb::memory:", engine.Options{})
	if err != nil {
		return 0, err
	}
	defer e.Close()
	sizes := strings.NewReplacer("{people}", fmt.Sprint(people), "{seed}", fmt.Sprint(seed))
	for _, name := range []string{"random.sql", "shapes/" + shape + ".sql", "people.sql"} {
		sql, err := files.ReadFile(name)
		if err == nil {
			err = e.Exec(ctx, engine.SQL(sizes.Replace(string(sql))))
		}
		if err != nil {
			return 0, err
		}
	}
	config, err := files.ReadFile("unify.yml")
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "unify.yml"), config, 0o600))
	for table := range tables {
		write := func(test, path string) error {
			return e.Exec(ctx, engine.SQL(fmt.Sprintf("COPY (FROM %s WHERE time %s %d ORDER BY time) TO %s (FORMAT parquet)", table, test, lastPercent, e.Target.Literal(path))))
		}
		folder := filepath.Join(dir, table)
		count, failure := engine.Value[int64](ctx, e, engine.SQL(fmt.Sprintf("SELECT count(*) FROM %s WHERE time < %d", table, lastPercent)))
		rows, err = rows+count, errors.Join(err, failure, os.Mkdir(folder, 0o700), write("<", filepath.Join(folder, "year.parquet")), write(">=", folder+".increment"))
	}
	return rows, err
}

func addIncrement(dir string) (err error) {
	for table := range tables {
		err = errors.Join(err, os.Rename(filepath.Join(dir, table+".increment"), filepath.Join(dir, table, "increment.parquet")))
	}
	return err
}

// expose lets a Trino on this machine read the files where they are.
func expose(ctx context.Context, e *engine.Engine, dir string) error {
	err := errors.Join(e.Exec(ctx, engine.SQL("DROP SCHEMA IF EXISTS bench CASCADE")), e.Exec(ctx, engine.SQL("CREATE SCHEMA bench")))
	for table, columns := range tables {
		location := e.Target.Literal("file://" + filepath.Join(dir, table))
		err = errors.Join(err, e.Exec(ctx, engine.SQL(fmt.Sprintf("CREATE TABLE bench.%s (%s) WITH (format = 'PARQUET', external_location = %s)", table, columns, location))))
	}
	return err
}
