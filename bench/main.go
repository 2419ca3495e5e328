// Command bench times the fast loop beside the classic one, and an incremental run, on generated data.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/testserver"
)

var (
	people   = flag.Int("people", 100_000, "how many people to generate")
	seed     = flag.Int("seed", 1, "the seed of the data")
	shapes   = flag.String("shapes", "typical", "any of typical,events,chains,hub")
	onTrino  = flag.Bool("trino", false, "start a Trino, and run on its Hive catalog instead of DuckDB")
	parallel = flag.Int("parallel", 1, "tasks at once; with more than 1, the tasks' times overlap")
)

func main() {
	flag.Parse()
	if err := measureAll(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measureAll(ctx context.Context) error {
	url := ""
	if *onTrino {
		server, err := testserver.Start(ctx, testserver.Options{Benchmark: true})
		if err != nil {
			return err
		}
		defer server.Stop()
		url = server.URL + "/hive"
	}
	for shape := range strings.SplitSeq(*shapes, ",") {
		if err := measure(ctx, shape, url); err != nil {
			return err
		}
	}
	return nil
}

func measure(ctx context.Context, shape, url string) error {
	dir, err := os.MkdirTemp("", "idunify-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	rows, err := generate(ctx, dir, shape, *people, *seed)
	if err != nil {
		return err
	}
	if url == "" {
		url = "duckdb:" + filepath.Join(dir, "bench.duckdb")
	}
	e, err := engine.Open(ctx, url, engine.Options{})
	if err != nil {
		return err
	}
	defer e.Close()
	if *onTrino {
		if err := expose(ctx, e, dir); err != nil {
			return err
		}
	}
	runs, err := threeRuns(ctx, e, dir, shape)
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d rows, %d ids\n", shape, rows, runs[0].IDs["person_id"].Count)
	return printTimes(runs)
}

// threeRuns are classic, fast, and incremental after the fast one.
func threeRuns(ctx context.Context, e *engine.Engine, dir, shape string) ([]*run.Summary, error) {
	u, err := config.Load(filepath.Join(dir, "unify.yml"), config.Options{})
	runs := make([]*run.Summary, 3)
	for i := 0; i < len(runs) && err == nil; i++ {
		options := run.Defaults()
		options.Classic, options.Buckets, options.Parallel, options.MaxLoops = i == 0, 4, *parallel, 1000
		if options.Schema = fmt.Sprint(shape, "_classic_", options.Classic); i == 2 {
			err = addIncrement(dir)
		}
		if err == nil {
			runs[i], err = run.Run(ctx, e, u, options)
		}
	}
	if err != nil {
		return nil, err
	}
	if classic, fast := runs[0].IDs["person_id"].Count, runs[1].IDs["person_id"].Count; classic != fast {
		return nil, fmt.Errorf("the classic loop found %d ids, and the fast one %d", classic, fast)
	}
	return runs, nil
}

// instance is what tells a task from others of its kind.
var instance = regexp.MustCompile(`^person_id\.|_\d+$|\.\w+$`)

func printTimes(runs []*run.Summary) error {
	var kinds []string
	seconds := map[string][3]float64{}
	for i, summary := range runs {
		for _, task := range append(slices.Clone(summary.Tasks), run.TaskTime{Name: "whole run", Seconds: summary.Seconds}) {
			kind := instance.ReplaceAllString(task.Name, "")
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
			sums := seconds[kind]
			sums[i] += task.Seconds
			seconds[kind] = sums
		}
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(out, "seconds\tclassic\tfast\t%s\t\n", runs[2].Mode)
	for _, kind := range kinds {
		fmt.Fprintf(out, "%s\t%.1f\t%.1f\t%.1f\t\n", kind, seconds[kind][0], seconds[kind][1], seconds[kind][2])
	}
	fmt.Fprintf(out, "loops\t%d\t%d\t%d\t\n", runs[0].IDs["person_id"].Loops, runs[1].IDs["person_id"].Loops, runs[2].IDs["person_id"].Loops)
	return out.Flush()
}
