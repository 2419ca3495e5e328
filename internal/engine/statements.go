package engine

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/trinodb/trino-go-client/trino"
)

// server sends statements to Trino or Presto.
type server struct {
	address   Address
	options   Options
	transport *http.Client
	base      string // its URL
	token     *bearer
	// knowsConnector says that the server or the user has named the catalog's connector.
	knowsConnector bool
	// sessions holds the session header of each kind of write that is tuned.
	sessions map[Write]string
}

// watcher takes the client's progress reports, which are also the only way to learn a query's id.
type watcher struct {
	queryID  atomic.Value
	progress func(percent float64)
}

func (w *watcher) Update(info trino.QueryProgressInfo) {
	w.queryID.Store(info.QueryId)
	if stats := info.QueryStats; w.progress != nil && stats.Scheduled && stats.TotalSplits > 0 {
		w.progress(100 * float64(stats.CompletedSplits) / float64(stats.TotalSplits))
	}
}

func (s *server) send(statement Statement, do func(args ...any) error) (string, error) {
	watcher := &watcher{progress: statement.Progress}
	args := []any{
		sql.Named("X-Trino-Progress-Callback", watcher),
		sql.Named("X-Trino-Progress-Callback-Period", 250*time.Millisecond),
	}
	if statement.Tag != "" {
		args = append(args, sql.Named("X-Trino-Source", statement.Tag))
	}
	session := s.sessions[statement.Write]
	if statement.Session != nil {
		properties := maps.Clone(statement.Session)
		maps.Copy(properties, s.options.Session)
		session = sessionHeader(properties)
	}
	if session != "" {
		args = append(args, sql.Named("X-Trino-Session", session))
	}
	err := do(args...)
	queryID, _ := watcher.queryID.Load().(string)
	if err == nil {
		return queryID, nil
	}
	failure := s.explain(err)
	failure.QueryID = queryID
	return queryID, failure
}

func (s *server) explain(err error) *Error {
	var (
		query   *trino.ErrTrino
		request *trino.ErrQueryFailed
	)
	switch {
	case errors.As(err, &query):
		message := query.ErrorName + ": " + query.Message
		if strings.Contains(query.ErrorName, "TOO_MANY_STAGES") || query.ErrorName == "QUERY_TEXT_TOO_LARGE" {
			message += " The config is near several limits at once, which is more than this engine takes."
		}
		return &Error{Name: query.ErrorName, Message: s.redact(message), Transient: slices.Contains(transientErrors, query.ErrorName)}
	case !errors.As(err, &request):
		return &Error{Message: s.redact(err.Error())}
	case request.StatusCode == http.StatusUnauthorized:
		return &Error{Message: fmt.Sprintf("%s refused user %q: %s", s.address.HostPort(), s.address.User, s.wrongCredential())}
	case request.StatusCode == 0 || request.StatusCode == http.StatusOK:
		return &Error{Message: fmt.Sprintf("lost the connection to %s: %s", s.address.HostPort(), s.redact(fmt.Sprint(request.Reason))), Transient: true}
	}
	// After a restart, the server no longer knows the query.
	transient := request.StatusCode >= 500 || slices.Contains([]int{http.StatusNotFound, http.StatusGone, http.StatusTooManyRequests}, request.StatusCode)
	return &Error{Message: fmt.Sprintf("%s answered %s: %.300s", s.address.HostPort(), statusText(request.StatusCode), s.redact(fmt.Sprint(request.Reason))), Transient: transient}
}

func (s *server) wrongCredential() string {
	switch {
	case s.options.Password != "":
		return "the password in IDUNIFY_PASSWORD is wrong"
	case s.options.TokenFile != "":
		return "the token in " + s.options.TokenFile + " is wrong or has expired"
	case s.options.Token != "":
		return "the token in IDUNIFY_TOKEN is wrong or has expired"
	case s.options.Kerberos.enabled():
		return "the Kerberos ticket was not accepted"
	case s.options.ClientCert != "":
		return "the client certificate was not accepted"
	}
	return "it wants credentials; set IDUNIFY_PASSWORD or IDUNIFY_TOKEN"
}

// redact guards against a client or a gateway that repeats a secret.
func (s *server) redact(message string) string {
	for _, secret := range slices.Concat([]string{s.options.Password}, s.token.all(), slices.Collect(maps.Values(s.options.ExtraCredentials))) {
		if secret != "" {
			inURL := strings.TrimPrefix(url.UserPassword("", secret).String(), ":")
			message = strings.NewReplacer(secret, "***", inURL, "***").Replace(message)
		}
	}
	return message
}

func (s *server) close(e *Engine) error {
	defer s.transport.CloseIdleConnections()
	return e.db.Close()
}
