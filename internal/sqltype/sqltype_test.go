package sqltype

import "testing"

func TestKind(t *testing.T) {
	for want, types := range map[Kind][]Type{
		Unknown:        {""},
		Text:           {"varchar", "varchar(10)", Varchar, "ENUM('a', 'b')"},
		Char:           {"char(3)"},
		Integer:        {"tinyint", "smallint", "integer", "bigint", Bigint, "HUGEINT", "UTINYINT", "UBIGINT"},
		Decimal:        {"decimal(10,2)", "decimal(38, 0)", "DECIMAL(18,3)"},
		Float:          {"real", "double", "FLOAT", Double},
		Boolean:        {"boolean", "BOOLEAN"},
		UUID:           {"uuid", "UUID"},
		Date:           {"date", "DATE"},
		Timestamp:      {"timestamp", "timestamp(3)", "TIMESTAMP_NS", "TIMESTAMP_S"},
		ZonedTimestamp: {"timestamp(6) with time zone", "TIMESTAMP WITH TIME ZONE"},
		Binary:         {"varbinary", "BLOB"},
		Nested: {
			"array(varchar)", "map(varchar, bigint)", "row(a date)", "json",
			"VARCHAR[]", "DECIMAL(10,2)[]", "INTEGER[3]", "STRUCT(a DATE)", "UNION(a DATE)",
		},
		Other: {"time(3)", "TIME WITH TIME ZONE", "interval day to second", "INTERVAL", "ipaddress", "BIT"},
	} {
		wantTime := want == Date || want == Timestamp || want == ZonedTimestamp
		for _, name := range types {
			if name.Kind() != want || name.IsTime() != wantTime {
				t.Errorf("%q: got kind %d and IsTime %v, want %d and %v", name, name.Kind(), name.IsTime(), want, wantTime)
			}
		}
	}
}

func TestDigits(t *testing.T) {
	for _, c := range []struct {
		name   Type
		digits int
		given  bool
	}{
		{"decimal(10,2)", 2, true},
		{"decimal(38, 12)", 12, true},
		{"DECIMAL(18,0)", 0, true},
		{"timestamp(6) with time zone", 6, true},
		{"TIMESTAMP", 0, false},
	} {
		digits, given := c.name.Digits()
		if digits != c.digits || given != c.given {
			t.Errorf("%s: got %d, %v, want %d, %v", c.name, digits, given, c.digits, c.given)
		}
	}
}

func TestIsKey(t *testing.T) {
	for want, types := range map[bool][]Type{
		true:  {"varchar(5)", "char(3)", "integer", "HUGEINT", "uuid", "decimal(20,0)"},
		false: {"", "decimal(20,2)", "double", "boolean", "date", "timestamp(3)", "varbinary", "VARCHAR[]"},
	} {
		for _, name := range types {
			if name.IsKey() != want {
				t.Errorf("%q: IsKey is not %v", name, want)
			}
		}
	}
}

func TestOrder(t *testing.T) {
	for want, columns := range map[Order][]Column{
		AsText:   {{Type: Varchar}, {Type: "char(3)"}, {Type: "uuid"}},
		AsNumber: {{Type: Bigint}, {Type: "decimal(5,2)"}, {Type: Double}, {Type: "boolean"}, {Type: Varchar, TextOrder: AsNumber}},
		AsTime:   {{Type: "date"}, {Type: "timestamp(3)"}, {Type: "TIMESTAMP WITH TIME ZONE"}, {Type: Varchar, TextOrder: AsTime}},
		AsAny:    {{Type: Varchar, TextOrder: AsAny}},
		"":       {{}, {Type: "varbinary"}, {Type: "array(bigint)"}, {Type: "time(3)"}},
	} {
		for _, column := range columns {
			if column.Order() != want {
				t.Errorf("%+v: got %q, want %q", column, column.Order(), want)
			}
		}
	}
}

func TestFindPrefersTheExactNameAndThenTheFirst(t *testing.T) {
	columns := []Column{{Name: "Email"}, {Name: "email"}, {Name: "ID"}}
	for name, want := range map[string]string{"Email": "Email", "email": "email", "EMAIL": "Email", "id": "ID", "mail": ""} {
		column, found := Find(columns, name)
		if column.Name != want || found != (want != "") {
			t.Errorf("%s: got %q, %v, want %q", name, column.Name, found, want)
		}
	}
}

func TestACommentCarriesTheOrder(t *testing.T) {
	for comment, column := range map[string]Column{
		"":                               {Type: Varchar},
		"idunify: compares as numbers":   {Type: Varchar, TextOrder: AsNumber},
		"idunify: compares as fractions": {Type: Varchar, TextOrder: AsNumber, HasFraction: true},
		"idunify: compares as times":     {Type: Varchar, TextOrder: AsTime},
		"idunify: compares as empty":     {Type: Varchar, TextOrder: AsAny},
	} {
		if column.Comment() != comment {
			t.Errorf("%+v: got %q, want %q", column, column.Comment(), comment)
		}
		got := Column{Type: Varchar}.WithComment(comment)
		if got != column {
			t.Errorf("%q: got %+v, want %+v", comment, got, column)
		}
	}
}

func TestOtherCommentsChangeNothing(t *testing.T) {
	for comment, column := range map[string]Column{
		"the customer's number":      {Type: Varchar},
		"idunify: compares as moons": {Type: Varchar},
		"idunify: compares as times": {Type: Bigint},
	} {
		got := column.WithComment(comment)
		if got != column {
			t.Errorf("%q: got %+v, want %+v", comment, got, column)
		}
	}
}
