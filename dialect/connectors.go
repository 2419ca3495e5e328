package dialect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/idunify/idunify/internal/diag"
)

// storage is how a connector keeps tables.
type storage struct {
	timestampDigits int // 0 if it stores any precision, and so any type
	// hiveTypes has char and small integers, but no time zone and no uuid. Iceberg's types are the reverse.
	hiveTypes                  bool
	replacesTables, addsColumn bool
	buckets                    func(column string, count int) string // the table properties; nil without buckets
}

var connectors = map[string]*storage{
	"hive": {timestampDigits: 3, hiveTypes: true, addsColumn: true, buckets: func(column string, count int) string {
		return fmt.Sprintf("bucketed_by = ARRAY[%s], bucket_count = %d", quote(column), count)
	}},
	"td": {timestampDigits: 3, hiveTypes: true, addsColumn: true, buckets: func(column string, count int) string {
		return fmt.Sprintf("bucketed_on = ARRAY[%s], bucket_count = %d", quote(column), count)
	}},
	"iceberg": {timestampDigits: 6, replacesTables: true, addsColumn: true, buckets: func(column string, count int) string {
		return fmt.Sprintf("partitioning = ARRAY[%s]", quote(fmt.Sprintf("bucket(%s, %d)", column, count)))
	}},
	"plain": {},
}

// on completes a server's target with a connector.
func (t Target) on(connector string) (Target, error) {
	storage, known := connectors[connector]
	if !known {
		return Target{}, diag.Errorf("unknown connector %q; %s", connector, diag.Suggest(connector, slices.Sorted(maps.Keys(connectors))))
	}
	t.Connector, t.storage, t.TimestampDigits = connector, storage, storage.timestampDigits
	t.Can.ReplaceTable, t.Can.AddColumns = storage.replacesTables, storage.addsColumn
	return t, nil
}

// buckets is the WITH clause that buckets a table, or "" if there is no column or the connector has no buckets.
func (t Target) buckets(column string, count int) string {
	if column == "" || t.storage.buckets == nil {
		return ""
	}
	return "WITH (" + t.storage.buckets(column, count) + ")"
}
