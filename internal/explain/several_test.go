package explain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/group"
)

func TestTheRefusalOffersPinsThatJoinNobody(t *testing.T) {
	member := func(text string) group.Value { return group.Value{Key: 1, Text: text} }
	a, b, cookie := member("a"), member("b"), group.Value{Key: 2, Text: "tablet"}
	var crowd []group.Value
	for n := range 60 {
		crowd = append(crowd, member(fmt.Sprint(100+n)))
	}
	for name, c := range map[string]struct {
		members []group.Value
		pins    Pins
		want    string
	}{
		"no pins":            {[]group.Value{cookie, b, a}, nil, "key,value,person\n    no,a,no:a\n    no,b,no:b\nIf they are one"},
		"one is pinned":      {[]group.Value{a, b, cookie}, Pins{b: "Bo", cookie: "Bo"}, "no,a,no:a\n    no,b,Bo\nIf they are one"},
		"both are pinned":    {[]group.Value{a, b}, Pins{a: "Bo", b: "Bo"}, "no,a,Bo\n    no,b,no:b\n"},
		"a stranger's label": {[]group.Value{a, b}, Pins{member("z"): "no:a"}, "no,a,no:a (2)\n    no,b,no:b\nIf they are one"},
		"another is pinned":  {[]group.Value{a, b, cookie}, Pins{cookie: "Bo"}, "no,b,no:b\nOther values of the group are pinned to \"Bo\"."},
		"odd texts":          {[]group.Value{member("a,\x1b"), b}, nil, `no,"a,\x1b","no:a,\x1b"`},
		"a crowd":            {crowd, nil, "no,149,no:149\nThese are the first 50."},
	} {
		if got := SeveralPeople("no", c.members, c.pins).Error(); !strings.Contains(got, c.want) {
			t.Errorf("%s: %q is missing from:\n%s", name, c.want, got)
		}
	}
}
