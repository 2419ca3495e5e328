package script_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/idunify/idunify/compiler"
)

func TestTheShopsScriptIsFitToBeRead(t *testing.T) {
	config, err := compiler.Load("testdata/shop.yml", compiler.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := config.Compile(compiler.Options{})
	if err != nil {
		t.Fatal(err)
	}
	sql := plan.SQL()
	for what, c := range map[string]struct {
		pattern string
		most    int
	}{
		"statements":          {`(?m);$`, 140},
		"long lines":          {`(?m)^.{161}`, 0},
		"nameless subqueries": {`(FROM|JOIN) \(`, 10},
		"positional names":    {`\b(key|pick|order|slot|c)_?\d+\b`, 0},
	} {
		if found := regexp.MustCompile(c.pattern).FindAllString(sql, -1); len(found) > c.most {
			t.Errorf("%d %s, such as %q", len(found), what, found[0])
		}
	}
	if typed := `'^[^@ ]+@[^@ ]+$'`; !strings.Contains(sql, typed) {
		t.Errorf("the pattern %s is not there as it was typed", typed)
	}
}
