package dialect

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/idunify/idunify/internal/diag"
)

// storage is how a connector keeps tables.
type storage struct {
	timestampDigits int // 0 if it stores any precision, and so any type
	// zonedDigits is the precision of a timestamp with a zone, if that is another.
	zonedDigits int
	// These say which types it has.
	zones, uuids, chars, smallIntegers bool
	// badName matches the column names that it can't store.
	badName *regexp.Regexp
	can     Features
	buckets func(column string, count int) string // the table properties; nil without buckets
}

func hiveLike(bucketProperty string) *storage {
	return &storage{
		timestampDigits: 3, chars: true, smallIntegers: true, badName: regexp.MustCompile(`,|^ | $`), can: Features{AddColumns: true},
		buckets: func(column string, count int) string {
			return fmt.Sprintf("%s = ARRAY[%s], bucket_count = %d", bucketProperty, quote(column), count)
		},
	}
}

var connectors = map[string]*storage{
	"hive": hiveLike("bucketed_by"),
	"td":   hiveLike("bucketed_on"),
	"iceberg": {
		timestampDigits: 6, zones: true, uuids: true, can: Features{ReplaceTable: true, AddColumns: true, Merge: true, PatchByMerge: true, ExpireSnapshots: true},
		buckets: func(column string, count int) string {
			return fmt.Sprintf("partitioning = ARRAY[%s]", quote(fmt.Sprintf("bucket(%s, %d)", column, count)))
		},
	},
	"delta": {timestampDigits: 6, zonedDigits: 3, zones: true, smallIntegers: true, can: Features{AddColumns: true, PatchByMerge: true, Vacuum: true, AwaitWrites: true}},
	"plain": {},
}

// StoresName reports whether the connector can give a column that name.
func (t Target) StoresName(column string) bool {
	return t.storage.badName == nil || !t.storage.badName.MatchString(column)
}

// on completes a server's target with a connector.
func (t Target) on(connector string) (Target, error) {
	storage, known := connectors[connector]
	if !known {
		return Target{}, diag.Errorf("unknown connector %q; %s", connector, diag.Suggest(connector, slices.Sorted(maps.Keys(connectors))))
	}
	t.Connector, t.storage, t.TimestampDigits = connector, storage, storage.timestampDigits
	t.Can.ReplaceTable, t.Can.AddColumns, t.Can.Merge = storage.can.ReplaceTable, storage.can.AddColumns, storage.can.Merge
	t.Can.ExpireSnapshots, t.Can.Vacuum, t.Can.PatchByMerge = storage.can.ExpireSnapshots, storage.can.Vacuum, storage.can.PatchByMerge
	t.Can.AwaitWrites = storage.can.AwaitWrites
	return t, nil
}

// buckets is the WITH clause that buckets a table, or "" if there is no column or the connector has no buckets.
func (t Target) buckets(column string, count int) string {
	if column == "" || t.storage.buckets == nil {
		return ""
	}
	return "WITH (" + t.storage.buckets(column, count) + ")"
}
