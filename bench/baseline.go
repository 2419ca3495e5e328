package main

import (
	"context"
	"fmt"
	"strings"
	"text/template"

	"github.com/idunify/idunify/internal/engine"
)

// filesOfAnIncrement brings the last hundredth of the year.
func filesOfAnIncrement(table string) map[fate]string {
	const lastPercent = yearEnd - 365*day/100
	return map[fate]string{stays: between(table, yearStart, lastPercent), arrives: between(table, lastPercent, yearEnd)}
}

// measureBaseline times the vendor's procedure, a full run, and a run with 1% new rows.
func measureBaseline(ctx context.Context, s site) error {
	rows, err := s.generate(ctx, filesOfAnIncrement)
	if err != nil {
		return err
	}
	if err := s.configure(ctx, "plain.yml"); err != nil {
		return err
	}
	var ids int64
	baseline, err := s.timed(ctx, func(e *engine.Engine) (err error) {
		ids, err = s.unifyPlainly(ctx, e)
		return err
	})
	if err != nil {
		return err
	}
	full, increment, err := s.runBeforeAndAfter(ctx)
	if err != nil {
		return err
	}
	if found := full.found()[0]; found != ids {
		return fmt.Errorf("the baseline found %d ids, and idunify %d", ids, found)
	}
	fmt.Printf("%s, %d rows: the baseline %.1f s; a full run %.1f s, %.1f times as fast; 1%% new rows %.1f s, %.1f times\n",
		s.shape, rows, baseline, full.seconds, baseline/full.seconds, increment.seconds, baseline/increment.seconds)
	return printTasks(full, increment)
}

// baselineData is the data of the templates in baseline/.
type baselineData struct {
	Schema, Buckets string
	Sources         map[string]string
	IsDuckDB        bool
	// Before and After number the graph that a loop reads and the one that it writes.
	Before, After int
}

// unifyPlainly follows the vendor's documented procedure, in which each loop rewrites the whole graph. It returns the number of ids.
func (s site) unifyPlainly(ctx context.Context, e *engine.Engine) (int64, error) {
	scripts, err := template.ParseFS(files, "baseline/*.sql")
	if err != nil {
		return 0, err
	}
	data := baselineData{Schema: s.schema + "_plainly", Sources: map[string]string{}, IsDuckDB: e.Embedded}
	for table := range tables {
		data.Sources[table] = s.source(e, table)
	}
	if *catalog == "hive" {
		data.Buckets = fmt.Sprintf("WITH (bucketed_by = ARRAY['follower_id'], bucket_count = %d)", buckets)
	}
	// Each script ends in a query for one number.
	send := func(name string) (int64, error) {
		var script strings.Builder
		if err := scripts.ExecuteTemplate(&script, name, data); err != nil {
			return 0, err
		}
		statements := strings.Split(script.String(), ";\n")
		last := len(statements) - 1
		for _, statement := range statements[:last] {
			if err := e.Exec(ctx, engine.SQL(statement)); err != nil {
				return 0, fmt.Errorf("%s: %w", name, err)
			}
		}
		return engine.Value[int64](ctx, e, engine.SQL(statements[last]))
	}
	changed, err := send("extract.sql")
	for err == nil && changed > 0 {
		data.Before, data.After = data.After, data.After+1
		changed, err = send("loop.sql")
	}
	if err != nil {
		return 0, err
	}
	return send("outputs.sql")
}
