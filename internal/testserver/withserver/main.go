// Command withserver runs a command while a server runs. The server's URL, without a catalog,
// is in IDUNIFY_TEST_TRINO or IDUNIFY_TEST_PRESTO.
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
	flag.Parse()
	if err := run(options, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "withserver:", err)
		os.Exit(1)
	}
}

// run only installs the server if there is no command.
func run(options testserver.Options, args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if len(args) == 0 {
		_, err := testserver.Install(ctx, options.Presto)
		return err
	}
	server, err := testserver.Start(ctx, options)
	if err != nil {
		return err
	}
	defer server.Stop()
	variable := "IDUNIFY_TEST_TRINO="
	if options.Presto {
		variable = "IDUNIFY_TEST_PRESTO="
	}
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), variable+server.URL), os.Stdout, os.Stderr
	return command.Run()
}
