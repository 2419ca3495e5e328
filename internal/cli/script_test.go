package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"idunify": func() { os.Exit(Run(os.Args[1:], os.Stdout, os.Stderr)) }})
}

// exits is the script command `exits STATUS COMMAND...`.
func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	if failure, ok := script.Exec(args[1], args[2:]...).(interface{ ExitCode() int }); ok {
		status = failure.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("the exit status is %d", status)
	}
}

func runScripts(t *testing.T, dir string) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir: dir, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "mode": mode},
		Setup: func(env *testscript.Env) error {
			examples, err := filepath.Abs("../../examples")
			env.Setenv("EXAMPLES", examples)
			return err
		},
	})
}

func TestCommands(t *testing.T) {
	runScripts(t, "testdata")
}

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

// TestTheManual runs the lines that start with $ in a page's console blocks, and looks for the lines after each in its output.
// In those, ... stands for any text.
func TestTheManual(t *testing.T) {
	scripts := t.TempDir()
	for _, page := range []string{"README.md", "docs/tutorial.md"} {
		text, err := os.ReadFile(filepath.Join("..", "..", page))
		blocks := consoleBlock.FindAllStringSubmatch(string(text), -1)
		if err != nil || blocks == nil {
			t.Fatalf("%s shows no commands: %v", page, err)
		}
		var script strings.Builder
		quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
		for _, block := range blocks {
			for line := range strings.SplitSeq(strings.TrimSpace(block[1]), "\n") {
				switch command, isCommand := strings.CutPrefix(line, "$ "); {
				case strings.HasPrefix(command, "cd "):
					script.WriteString(command + "\n")
				case isCommand:
					command, status, fails := strings.Cut(command, "  # exits ")
					if !fails {
						status = "0"
					}
					script.WriteString("exits " + status + " sh -c " + quote("exec 2>&1; "+command) + "\n")
				default:
					script.WriteString("stdout " + quote("^"+strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")+"$") + "\n")
				}
			}
		}
		if err := os.WriteFile(filepath.Join(scripts, filepath.Base(page)+".txtar"), []byte(script.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runScripts(t, scripts)
}
