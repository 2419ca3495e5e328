package run

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/idunify/idunify/internal/engine"
)

// retry tries again after a transient failure, once whatever the failed try left running has ended.
func (r *runner) retry(ctx context.Context, task string, attempt func() error) error {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.Multiplier, pause.RandomizationFactor, pause.MaxInterval = r.RetryPause, 3, 0.1, 5*time.Minute
	hasFailed := false
	once := func() error {
		if hasFailed && r.lock != nil {
			if err := r.store.EndQueries(ctx, task); err != nil {
				return err
			}
		}
		return attempt()
	}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := once()
		hasFailed = true
		if err != nil && !engine.IsTransient(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(uint(r.Retries+1)), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, wait time.Duration) {
			r.warn("task %s failed and is tried again in %v: %v", task, wait.Round(time.Second), err)
		}))
	return err
}

// ask returns a query's rows, with retries.
func ask[T any](ctx context.Context, r *runner, task, query string, fields func(*T) []any) (rows []T, err error) {
	err = r.retry(ctx, task, func() error {
		rows, err = engine.Collect(ctx, r.engine, r.store.Statement(task, query), fields)
		return err
	})
	return rows, asTaskError(task, err)
}

// askNumber returns the one cell of a query's one row.
func (r *runner) askNumber(ctx context.Context, task, query string) (int64, error) {
	numbers, err := ask(ctx, r, task, query, func(number *int64) []any { return []any{number} })
	if err != nil {
		return 0, err
	}
	return numbers[0], nil
}
