package engine

import (
	"errors"
	"fmt"
	"slices"
)

// Error is a statement's failure, in the engine's words.
type Error struct {
	// Name is a server's own for the kind of failure, such as PERMISSION_DENIED.
	Name             string
	Message, QueryID string
	// Transient says that the same statement may well succeed later.
	Transient bool
}

func (e *Error) Error() string {
	if e.QueryID == "" {
		return e.Message
	}
	return fmt.Sprintf("%s (query %s)", e.Message, e.QueryID)
}

// transientErrors are the servers' names for failures that pass.
var transientErrors = []string{
	// a lost worker, a restart or a full queue
	"ABANDONED_QUERY", "ABANDONED_TASK", "CLUSTER_OUT_OF_MEMORY", "GENERIC_INSUFFICIENT_RESOURCES", "NO_NODES_AVAILABLE",
	"PAGE_TRANSPORT_ERROR", "PAGE_TRANSPORT_TIMEOUT", "QUERY_QUEUE_FULL", "REMOTE_HOST_GONE", "REMOTE_TASK_ERROR", "REMOTE_TASK_FAILED",
	"REMOTE_TASK_MISMATCH", "SERVER_SHUTTING_DOWN", "SERVER_STARTING_UP", "TOO_MANY_REQUESTS_FAILED",
	// an object store or a metastore that timed out or throttled
	"HIVE_CANNOT_OPEN_SPLIT", "HIVE_CURSOR_ERROR", "HIVE_FILESYSTEM_ERROR", "HIVE_METASTORE_ERROR",
	"HIVE_WRITER_OPEN_ERROR", "HIVE_WRITER_DATA_ERROR", "HIVE_WRITER_CLOSE_ERROR",
	"ICEBERG_CANNOT_OPEN_SPLIT", "ICEBERG_CATALOG_ERROR", "ICEBERG_COMMIT_ERROR", "ICEBERG_CURSOR_ERROR", "ICEBERG_FILESYSTEM_ERROR",
	"ICEBERG_WRITER_OPEN_ERROR", "ICEBERG_WRITER_DATA_ERROR", "ICEBERG_WRITER_CLOSE_ERROR",
	"DELTA_LAKE_BAD_WRITE", "DELTA_LAKE_FILESYSTEM_ERROR", "TRANSACTION_CONFLICT",
}

// IsTransient reports whether an error is worth another try.
func IsTransient(err error) bool {
	failure, isEngines := errors.AsType[*Error](err)
	return isEngines && failure.Transient
}

// HasName reports whether a server failed with one of these names.
func HasName(err error, names ...string) bool {
	failure, isEngines := errors.AsType[*Error](err)
	return isEngines && slices.Contains(names, failure.Name)
}

// IsRefusal reports whether the engine itself has answered no, in a way that a further try would not change.
func IsRefusal(err error) bool {
	failure, isEngines := errors.AsType[*Error](err)
	return isEngines && !failure.Transient
}

// IsNameTaken reports whether a CREATE failed for a table or a folder of its name.
func IsNameTaken(err error) bool {
	return HasName(err, "ALREADY_EXISTS", "TABLE_ALREADY_EXISTS", "HIVE_PATH_ALREADY_EXISTS")
}

// BusyError says that another process is using the output schema.
type BusyError struct {
	Holder string
	// IsReader says that it only reads a DuckDB file, which can't be written meanwhile.
	IsReader bool
}

func (e *BusyError) Error() string {
	if e.IsReader {
		return "a reader is in the way, and did not leave in time: " + e.Holder + ". Close it, and run again"
	}
	return "another run holds the lock: " + e.Holder
}
