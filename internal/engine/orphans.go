package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// orphanPatience outlasts the five minutes after which a server gives up on a query without a client.
const orphanPatience = 6 * time.Minute

// EndQueries ends the queries whose tag starts with the prefix and is not spared, and waits until they are gone.
// A dead client's queries go on, and may commit. It reports whether there were any.
func (e *Engine) EndQueries(ctx context.Context, prefix string, spared func(tag string) bool) (bool, error) {
	if e.Embedded {
		return false, nil
	}
	type query struct{ id, tag, state string }
	found := false
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 50*time.Millisecond, 5*time.Second
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		queries, err := Collect(ctx, e, SQL(e.SQL.Render("running queries", prefix)), func(q *query) []any { return []any{&q.id, &q.tag, &q.state} })
		if err != nil {
			return struct{}{}, backoff.Permanent(err)
		}
		for _, q := range queries {
			if spared(q.tag) {
				continue
			}
			found = true
			// If it may not be killed, it is waited for. One that has committed only waits for its client.
			refusal := e.Exec(ctx, SQL(e.SQL.Render("kill query", q.id)))
			if q.state != "FINISHING" || refusal == nil || !hasEnded(refusal) {
				err = fmt.Errorf("query %s of an earlier try is still running; end it, and run again", q.id)
			}
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxElapsedTime(orphanPatience))
	return found, err
}

func hasEnded(killError error) bool {
	return strings.HasPrefix(killError.Error(), "NOT_SUPPORTED") || strings.HasPrefix(killError.Error(), "NOT_FOUND")
}
