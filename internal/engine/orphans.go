package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// orphanPatience outlasts the five minutes after which a server gives up on a query without a client.
const orphanPatience = 6 * time.Minute

type runningQuery struct{ id, tag, state string }

// EndQueries ends the queries whose tag starts with the prefix and is not spared, and waits until they are gone.
// A dead client's queries go on, and may commit. An awaited one gets to finish its work first.
// It reports whether there were any. Those that can't be seen are left.
func (e *Engine) EndQueries(ctx context.Context, prefix string, spared, awaited func(tag string) bool) (bool, error) {
	if e.Embedded {
		return false, nil
	}
	found := false
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 50*time.Millisecond, 5*time.Second
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		queries, _, err := e.runningQueries(ctx, prefix)
		if err != nil {
			return struct{}{}, backoff.Permanent(err)
		}
		for _, query := range queries {
			if spared(query.tag) {
				continue
			}
			found = true
			if awaited(query.tag) && query.state != "FINISHING" {
				err = fmt.Errorf("query %s of an earlier try is still writing to an output; let it finish, and run again", query.id)
				continue
			}
			if !e.end(ctx, query) {
				err = fmt.Errorf("query %s of an earlier try is still running; end it, and run again", query.id)
			}
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxElapsedTime(orphanPatience))
	return found, err
}

// SeesQueries reports whether the user can list their own queries.
func (e *Engine) SeesQueries(ctx context.Context) (bool, error) {
	_, canSee, err := e.runningQueries(ctx, "idunify/")
	return canSee, err
}

func (e *Engine) runningQueries(ctx context.Context, prefix string) (queries []runningQuery, canSee bool, err error) {
	if !e.deniesSystemTables.Load() {
		queries, err = Collect(ctx, e, SQL(e.SQL.Render("running queries", prefix)), func(q *runningQuery) []any { return []any{&q.id, &q.tag, &q.state} })
		if !HasName(err, "PERMISSION_DENIED") {
			return queries, true, err
		}
	}
	var listed []struct {
		QueryID, State string
		Session        struct{ Source string }
	}
	reply, ok := e.driver.(*server).call(ctx, http.MethodGet, "/v1/query")
	if !ok || json.Unmarshal(reply, &listed) != nil {
		return nil, false, context.Cause(ctx)
	}
	for _, query := range listed {
		if strings.HasPrefix(query.Session.Source, prefix) && query.State != "FINISHED" && query.State != "FAILED" {
			queries = append(queries, runningQuery{query.QueryID, query.Session.Source, query.State})
		}
	}
	return queries, true, nil
}

// end asks the server to end a query. It reports true only for one that has committed, and just waits for its client.
func (e *Engine) end(ctx context.Context, query runningQuery) bool {
	refusal := e.Exec(ctx, SQL(e.SQL.Render("kill query", query.id)))
	if !HasName(refusal, "PERMISSION_DENIED") {
		return query.state == "FINISHING" && HasName(refusal, "NOT_SUPPORTED", "NOT_FOUND")
	}
	s := e.driver.(*server)
	s.call(ctx, http.MethodDelete, "/v1/query/"+query.id)
	if query.state != "FINISHING" {
		return false
	}
	var details struct{ QueryStats struct{ RunningTasks int } }
	reply, ok := s.call(ctx, http.MethodGet, "/v1/query/"+query.id)
	return ok && json.Unmarshal(reply, &details) == nil && details.QueryStats.RunningTasks == 0
}

// call uses the server's HTTP API, which shows users their own queries without any grant. It reports whether the server said yes.
func (s *server) call(ctx context.Context, method, path string) ([]byte, bool) {
	ctx, cancel := context.WithTimeout(ctx, requestRetries)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, s.base+path, nil)
	if err != nil {
		return nil, false
	}
	request.Header.Set("X-Trino-User", s.address.User)
	if s.options.Password != "" {
		request.SetBasicAuth(s.address.User, s.options.Password)
	}
	response, err := s.transport.Do(request)
	if err != nil {
		return nil, false
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return body, err == nil && response.StatusCode < http.StatusMultipleChoices
}
