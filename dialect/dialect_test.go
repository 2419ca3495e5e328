package dialect_test

import (
	"strings"
	"testing"

	"github.com/idunify/idunify/dialect"
)

func target(t *testing.T, name, connector string) dialect.Target {
	t.Helper()
	target, err := dialect.New(name, connector)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func TestQuoting(t *testing.T) {
	trino, duckDB := target(t, "trino", ""), target(t, "duckdb", "")
	for _, c := range [][2]string{
		{dialect.Name("", "shop", `a"b`), `"shop"."a""b"`},
		{dialect.Identifier("", "shop", "order", "Big", "1st", "a b"), `shop."order"."Big"."1st"."a b"`},
		{trino.Literal(`it's \`), `'it''s \'`},
		{trino.Literal("a;\n\\'"), `U&'a;\000A\005C'''`},
		{duckDB.Literal("a;\n'"), `concat('a;', chr(10), '''')`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestAWrongNameGetsASuggestion(t *testing.T) {
	for names, want := range map[[2]string]string{
		{"trnio", ""}: `did you mean "trino"`, {"presto", "icebreg"}: `did you mean "iceberg"`, {"duckdb", "hive"}: "leave --connector out",
	} {
		if _, err := dialect.New(names[0], names[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", names, err, want)
		}
	}
}

func TestEachConnectorStoresTypesInItsOwnWay(t *testing.T) {
	hive, iceberg, plain, presto := target(t, "trino", "hive"), target(t, "trino", "iceberg"), target(t, "trino", "plain"), target(t, "presto", "hive")
	for typ, want := range map[string][4]string{
		"timestamp(9) with time zone": {"timestamp(3)", "timestamp(6) with time zone", "timestamp(9) with time zone", "timestamp"},
		"uuid":                        {"varchar", "uuid", "uuid", "varchar"},
		"char(3)":                     {"char(3)", "varchar", "char(3)", "char(3)"},
		"tinyint":                     {"tinyint", "integer", "tinyint", "tinyint"},
	} {
		if got := [4]string{hive.StoredType(typ), iceberg.StoredType(typ), plain.StoredType(typ), presto.StoredType(typ)}; got != want {
			t.Errorf("%s is stored as %q, want %q", typ, got, want)
		}
	}
}
