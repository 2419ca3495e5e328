package transfer

import "testing"

func TestWhichCellsAreGuarded(t *testing.T) {
	for _, c := range []struct {
		cells            []string
		byDefault, byAll bool
	}{
		{[]string{"=1+1", "+cmd|' /C calc'!A0", "-2+3", "+1+1", "-A1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1", "+12345+A1", "-1e1*2", "=5"}, true, true},
		{[]string{"-5", "+5", "-.5", "-1,234.50", "-1.5e-3", "-$5.00", "-5 €", "-5%", "+44 20 7946 0958", "+1 (555) 010-0100 ext. 12", "+49/30/123456", "-", "\tx"}, false, true},
		{[]string{"", "a=1", "1+1", "'=1", `["=1"]`, " x", "é"}, false, false},
	} {
		for _, cell := range c.cells {
			got := [3]bool{GuardFormulas.guards(cell, nil), GuardAll.guards(cell, nil), GuardNone.guards(cell, nil)}
			if want := [3]bool{c.byDefault, c.byAll, false}; got != want {
				t.Errorf("%q: want %v, got %v", cell, want, got)
			}
		}
	}
	if GuardFormulas.guards("-Rf8bJZ_0EC1", IsID) || !GuardFormulas.guards("=1+1", IsID) {
		t.Error("a column of ids must keep its ids, and nothing else")
	}
}
