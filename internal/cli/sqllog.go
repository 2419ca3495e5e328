package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/safefile"
)

// logStatements has the engine's statements written to a file, unless the path is "". A disk that fills up costs a warning, not the run.
func (a *app) logStatements(path string) (closeLog func(), err error) {
	if path == "" {
		return func() {}, nil
	}
	// Statements may quote key values, so the file is its owner's alone.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, safefile.Private)
	if err != nil {
		return nil, diag.Errorf("--sql-log: %v", err)
	}
	var mutex sync.Mutex
	var failure error
	a.connection.Log = func(sent engine.Sent) {
		mutex.Lock()
		defer mutex.Unlock()
		_, err := file.WriteString(logEntry(sent))
		failure = cmp.Or(failure, err)
	}
	return func() {
		if err := cmp.Or(failure, file.Close()); err != nil {
			fmt.Fprintln(a.stderr, "warning: the SQL log is incomplete:", err)
		}
	}, nil
}

func logEntry(sent engine.Sent) string {
	heading := fmt.Sprintf("-- task %s, sent %s, %.3f s", cmp.Or(sent.Task, plan.PrepareTask), sent.At.UTC().Format("2006-01-02T15:04:05.000Z"), sent.Took.Seconds())
	if sent.QueryID != "" {
		heading += ", query " + sent.QueryID
	}
	if sent.Failed {
		heading += ", failed"
	}
	sql := strings.Join(sent.SQL, ";\n")
	if len(sent.SQL) > 1 {
		sql = "BEGIN TRANSACTION;\n" + sql + ";\nCOMMIT"
	}
	return heading + "\n" + sql + ";\n\n"
}
