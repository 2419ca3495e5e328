// Command withserver runs a command while a server runs. The server's URL, without a catalog,
// is in IDUNIFY_TEST_TRINO, IDUNIFY_TEST_PRESTO or IDUNIFY_TEST_LAKE.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/idunify/idunify/internal/testserver"
)

func main() {
	var options testserver.Options
	flag.BoolVar(&options.Presto, "presto", false, "start Presto, not Trino")
	flag.BoolVar(&options.Benchmark, "benchmark", false, "tune the JVM for long queries")
	lake := flag.Bool("lake", false, "start Trino over S3 and Glue, with access control")
	flag.Parse()
	if err := run(options, *lake, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "withserver:", err)
		os.Exit(1)
	}
}

// run only installs the server if there is no command.
func run(options testserver.Options, lake bool, args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if len(args) == 0 {
		_, err := testserver.Install(ctx, options.Presto)
		return err
	}
	start, variable := func(ctx context.Context) (*testserver.Server, error) { return testserver.Start(ctx, options) }, "IDUNIFY_TEST_TRINO="
	switch {
	case lake:
		start, variable = testserver.StartLake, "IDUNIFY_TEST_LAKE="
	case options.Presto:
		variable = "IDUNIFY_TEST_PRESTO="
	}
	server, err := start(ctx)
	if err != nil {
		return err
	}
	defer server.Stop()
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), variable+server.URL, "IDUNIFY_TEST_BUCKET="+server.BucketDir), os.Stdout, os.Stderr
	return command.Run()
}
