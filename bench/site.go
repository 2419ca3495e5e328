package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
)

// buckets suits a server of one node.
const buckets = 4

// site is where one benchmark runs: a folder of sources, and an engine.
type site struct {
	shape, dir, schema string
	serverURL          string // "" for DuckDB
}

// timed opens the engine, does some work, and closes it, which on DuckDB writes the last of the file.
func (s site) timed(ctx context.Context, work func(*engine.Engine) error) (seconds float64, err error) {
	start := time.Now()
	url, options := s.serverURL+"/"+*catalog, engine.Options{}
	if s.serverURL == "" {
		url, options.MemoryLimit = "duckdb:"+filepath.Join(s.dir, "outputs.duckdb"), *memoryLimit
	}
	e, err := engine.Open(ctx, url, options)
	if err != nil {
		return 0, err
	}
	err = errors.Join(work(e), e.Close())
	return time.Since(start).Seconds(), err
}

// configure writes one of the embedded configs beside the sources, and shows those to the server if there is one.
func (s site) configure(ctx context.Context, name string) error {
	yaml, err := files.ReadFile(name)
	if err != nil {
		return err
	}
	text := string(yaml)
	if s.serverURL != "" {
		text = strings.ReplaceAll(text, "database: bench,", "catalog: hive, database: bench,")
		_, err = s.timed(ctx, func(e *engine.Engine) error { return s.expose(ctx, e) })
	}
	return errors.Join(err, os.WriteFile(filepath.Join(s.dir, "unify.yml"), []byte(text), 0o600))
}

// expose lets a Trino on this machine read the files where they are.
func (s site) expose(ctx context.Context, e *engine.Engine) error {
	err := errors.Join(e.Exec(ctx, engine.SQL("DROP SCHEMA IF EXISTS hive.bench CASCADE")), e.Exec(ctx, engine.SQL("CREATE SCHEMA hive.bench")))
	for table, columns := range tables {
		location := e.Target.Literal("file://" + filepath.Join(s.dir, table))
		err = errors.Join(err, e.Exec(ctx, engine.SQL(fmt.Sprintf("CREATE TABLE hive.bench.%s (%s) WITH (format = 'PARQUET', external_location = %s)", table, columns, location))))
	}
	return err
}

// source is a table as SQL reads it.
func (s site) source(e *engine.Engine, table string) string {
	if e.Embedded {
		return "read_parquet(" + e.Target.Literal(filepath.Join(s.dir, table, "*.parquet")) + ")"
	}
	return "hive.bench." + table
}

// timedRun is a run with its whole time.
type timedRun struct {
	*run.Summary
	seconds float64
}

// found is how many ids and key values the run has.
func (r timedRun) found() [2]int64 {
	return [2]int64{r.IDs["person_id"].Count, r.IDs["person_id"].KeyValues}
}

// run fails unless the run is of the wanted mode.
func (s site) run(ctx context.Context, mode string) (result timedRun, err error) {
	u, err := config.Load(filepath.Join(s.dir, "unify.yml"), config.Options{})
	if err != nil {
		return result, err
	}
	options := run.Defaults()
	options.Schema, options.Buckets, options.FullRefresh = s.schema, buckets, mode == "full"
	// Some shapes are meant to have huge groups. The guards still take their measures.
	options.MaxGroupSize, options.MaxChanged = math.MaxInt32, new(100.0)
	if *byTask {
		options.Parallel = 1
	}
	result.seconds, err = s.timed(ctx, func(e *engine.Engine) (err error) {
		result.Summary, err = run.Run(ctx, e, u, options)
		return err
	})
	if err == nil && result.Mode != mode {
		err = fmt.Errorf("the run was %s: %s", result.Mode, result.Reason)
	}
	return result, err
}
