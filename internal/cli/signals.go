package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"syscall"
)

// untilSignalled returns a context that SIGINT, SIGTERM and SIGHUP cancel, so that the work can free its lock.
// Only a second Ctrl-C then kills the process: schedulers and closing terminals send their signal more than once.
func untilSignalled() (ctx context.Context, stop func()) {
	// With SIGPIPE caught, a write to a closed output fails instead of killing the process.
	pipes := make(chan os.Signal, 1)
	signal.Notify(pipes, syscall.SIGPIPE)

	endings := []os.Signal{syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stopEndings := signal.NotifyContext(context.Background(), endings...)
	ctx, stopInterrupts := signal.NotifyContext(ctx, os.Interrupt)
	context.AfterFunc(ctx, stopInterrupts)
	return ctx, func() {
		stopInterrupts()
		stopEndings()
		signal.Stop(pipes)
	}
}

// isOnlyClosedOutput reports whether nothing failed but writing to a standard output that nobody reads any more.
func isOnlyClosedOutput(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(err error) bool { return !isOnlyClosedOutput(err) })
	}
	write, ok := errors.AsType[*fs.PathError](err)
	return ok && write.Path == os.Stdout.Name() && errors.Is(write, syscall.EPIPE)
}
