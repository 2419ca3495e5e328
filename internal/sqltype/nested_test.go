package sqltype_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/idunify/idunify/internal/sqltype"
)

func TestPartsOfEachEnginesSpelling(t *testing.T) {
	for typ, want := range map[sqltype.Type][]sqltype.Part{
		"decimal(10,2)":                      nil,
		"array(row(a bigint))":               {{Type: "row(a bigint)"}},
		"STRUCT(a BIGINT)[]":                 {{Type: "STRUCT(a BIGINT)"}},
		"MAP(VARCHAR, DECIMAL(10, 2)[])":     {{Type: "VARCHAR"}, {Type: "DECIMAL(10, 2)[]"}},
		`STRUCT("a, ""b" VARCHAR[], c JSON)`: {{`a, "b`, "VARCHAR[]"}, {"c", "JSON"}},
		"row(sent at timestamp(6) with time zone, total decimal(10, 2), ids array(row(x y varchar)))": {
			{"sent at", "timestamp(6) with time zone"}, {"total", "decimal(10, 2)"}, {"ids", "array(row(x y varchar))"},
		},
	} {
		if _, got := typ.Parts(); !cmp.Equal(want, got) {
			t.Errorf("%s has the parts %q", typ, got)
		}
	}
}
