//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/idunify/idunify/internal/layout"
)

// processOf prepares any command as a process of its own.
func (s *site) processOf(command string, more ...string) *exec.Cmd {
	process := s.process()
	process.Args = append(process.Args[:1], s.args(command, more)...)
	return process
}

// closedPipe is an output that nobody reads.
func closedPipe(t *testing.T) *os.File {
	t.Helper()
	reader, writer, err := os.Pipe()
	must(t, errors.Join(err, reader.Close()))
	t.Cleanup(func() { must(t, writer.Close()) })
	return writer
}

// statusOf runs a process while the test's own engine is closed.
func (s *site) statusOf(process *exec.Cmd) int {
	s.t.Helper()
	must(s.t, s.engine.Close())
	defer s.open()
	_ = process.Run() // its status says more
	return process.ProcessState.ExitCode()
}

func (s *site) hasOnlyOutputs() {
	s.t.Helper()
	same(s.t, "other tables", nil, s.listing().Where(func(name string) bool {
		return strings.HasPrefix(name, "idunify_") && name != layout.StateTable && name != layout.ForgottenTable
	}))
}

func TestCommandsThatPublishOutliveTheirOutputs(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		unheard := func(command string, more ...string) int {
			process := s.processOf(command, more...)
			process.Stdout, process.Stderr = closedPipe(t), closedPipe(t)
			return s.statusOf(process)
		}
		const people = "SELECT count(*) FROM {out}.enriched_logins"
		same(t, "the first run", 0, unheard("run"))
		first := s.value(people)
		s.night(2)
		same(t, "a run whose JSON is lost", 141, unheard("run", "--keep-previous", "--json"))
		same(t, "it has published", true, s.value(people) != first)
		same(t, "rollback", 0, unheard("rollback"))
		same(t, "rows after it", first, s.value(people))
		same(t, "a run that a guard stops", 1, unheard("run", "--max-group-size=1", "--json"))
		s.hasOnlyOutputs()

		process := s.processOf("forget", "email="+s.value("SELECT min(email) FROM {src}.logins"), "--yes", "--whole-group")
		process.Stderr = closedPipe(t)
		same(t, "forget", 0, s.statusOf(process))
		same(t, "it has a record", true, s.listing().Has(layout.ForgottenTable))
		s.hasOnlyOutputs()
	})
}

func TestAnExportThatNobodyReadsEndsQuietly(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 1)
	s.run()
	for _, format := range []string{"csv", "jsonl"} {
		var stderr bytes.Buffer
		process := s.processOf("export", "enriched_logins", "--format", format)
		process.Stdout, process.Stderr = closedPipe(t), &stderr
		same(t, "status", 141, s.statusOf(process))
		same(t, "messages", "", stderr.String())
	}
}

func TestRepeatedSignalsLetARunFreeItsLock(t *testing.T) {
	// Under nohup the run would inherit an ignored SIGHUP and never end. A signal that its parent catches starts at the default.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)

	for _, ending := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		t.Run(ending.String(), func(t *testing.T) {
			s := siteBeforeNight(t, "duckdb", 1)
			s.exec("DROP TABLE {src}.visits", `CREATE VIEW {src}.visits AS SELECT CAST(a AS BIGINT) AS "time", 'd' AS device `+fromEndlessRows("duckdb"))
			must(t, s.engine.Close())
			process := s.process("--json")
			progress, err := process.StderrPipe()
			must(t, err)
			summary, err := process.StdoutPipe()
			must(t, errors.Join(err, process.Start()))
			_, err = progress.Read(make([]byte, 1)) // the first task has ended
			must(t, errors.Join(err, progress.Close()))

			last := make(chan string)
			go func() {
				line, _ := bufio.NewReader(summary).ReadString('\n') // a killed run prints none
				last <- line
			}()
			line, hasEnded := "", false
			for !hasEnded {
				select {
				case line = <-last:
					hasEnded = true
				default:
					must(t, process.Process.Signal(ending))
				}
			}
			_ = process.Wait() // a signal may reach it as it exits
			s.open()
			contains(t, line, `"error"`)
			same(t, "tables", nil, s.tableNames())
		})
	}
}
