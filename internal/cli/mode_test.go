package cli

import (
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/testscript"
)

// mode is the script command `mode OCTAL FILE...`.
func mode(script *testscript.TestScript, _ bool, args []string) {
	for _, name := range args[1:] {
		info, err := os.Stat(script.MkAbs(name))
		script.Check(err)
		if got := fmt.Sprintf("%o", info.Mode().Perm()); got != args[0] {
			script.Fatalf("%s has the mode %s", name, got)
		}
	}
}
