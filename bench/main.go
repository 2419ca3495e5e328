// Command bench times idunify on generated data: a full run beside the vendor's procedure, and an ordinary night beside a full run.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/idunify/idunify/internal/testserver"
)

var (
	people      = flag.Int("people", 100_000, "how many people to generate")
	seed        = flag.Int("seed", 1, "the seed of the data")
	shapes      = flag.String("shapes", "typical", "any of typical,heavy,events,chains,hub")
	measures    = flag.String("measure", "night,baseline", "any of night,baseline")
	catalog     = flag.String("catalog", "", "start a Trino, and write to its catalog hive or iceberg; default: DuckDB")
	memoryLimit = flag.String("memory-limit", "", "DuckDB's, such as 4GB")
	byTask      = flag.Bool("tasks", false, "run one task at a time, and print the time of each kind")
	keep        = flag.String("keep", "", "leave each benchmark's sources, config and database in a new folder inside this one")
)

var benchmarks = map[string]func(context.Context, site) error{"night": measureNight, "baseline": measureBaseline}

func main() {
	flag.Parse()
	if err := measureAll(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measureAll(ctx context.Context) error {
	serverURL := ""
	if *catalog != "" {
		server, err := testserver.Start(ctx, testserver.Options{Benchmark: true})
		if err != nil {
			return err
		}
		defer server.Stop()
		serverURL = server.URL
	}
	for shape := range strings.SplitSeq(*shapes, ",") {
		for name := range strings.SplitSeq(*measures, ",") {
			if err := measure(ctx, name, site{shape: shape, serverURL: serverURL, schema: shape + "_" + name}); err != nil {
				return err
			}
		}
	}
	return nil
}

func measure(ctx context.Context, name string, s site) (err error) {
	benchmark, exists := benchmarks[name]
	if !exists {
		return fmt.Errorf("-measure takes night and baseline, not %q", name)
	}
	s.dir, err = newFolder(s.schema)
	if err != nil {
		return err
	}
	if *keep == "" {
		defer os.RemoveAll(s.dir)
	}
	return benchmark(ctx, s)
}

// newFolder makes an empty folder for one benchmark. The path is absolute, since a server reads the files too.
func newFolder(name string) (string, error) {
	if *keep == "" {
		return os.MkdirTemp("", "idunify-bench")
	}
	dir, err := filepath.Abs(filepath.Join(*keep, name))
	if err != nil {
		return "", err
	}
	return dir, os.Mkdir(dir, 0o700)
}
