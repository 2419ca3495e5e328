//go:build cgo && unix

package engine

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// spill needs more than smallMemory.
const spill, smallMemory = "CREATE TABLE idunify_scratch.large AS SELECT md5(CAST(i AS VARCHAR)) FROM range(2000000) AS t (i)", "50MB"

// TestMain has the umask of most hosts. With IDUNIFY_TEST_SPILL, it is a process that spills, says so, and waits to be killed.
func TestMain(m *testing.M) {
	syscall.Umask(0o022)
	url := os.Getenv("IDUNIFY_TEST_SPILL")
	if url == "" {
		os.Exit(m.Run())
	}
	e, err := Open(context.Background(), url, Options{MemoryLimit: smallMemory, ReadOnly: len(os.Args) > 1})
	if err == nil {
		err = e.Exec(context.Background(), SQL(spill))
	}
	fmt.Println(err)
	_, _ = os.Stdin.Read(make([]byte, 1)) // it returns if the test ends first
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string, statements ...string) *Engine {
	t.Helper()
	e, err := Open(t.Context(), "duckdb:"+path, Options{MemoryLimit: smallMemory})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	for _, sql := range statements {
		must(t, e.Exec(t.Context(), SQL(sql)))
	}
	return e
}

// inNewFolder makes an empty folder the working and the temporary one.
func inNewFolder(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("TMPDIR", dir)
}

// tree lists what is in the working folder, and what of that another user can read.
func tree(t *testing.T) (all, exposed []string) {
	t.Helper()
	isExposed := map[string]bool{".": true}
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		info, err := entry.Info()
		all, isExposed[path] = append(all, path), err == nil && isExposed[filepath.Dir(path)] && info.Mode()&0o077 != 0
		if isExposed[path] {
			exposed = append(exposed, path)
		}
		return err
	}))
	return all, exposed
}

func holdsOnly(t *testing.T, want ...string) {
	t.Helper()
	if all, _ := tree(t); !cmp.Equal(want, all) {
		t.Fatalf("want the files %v, got %v", want, all)
	}
}

func holds(t *testing.T, part string) {
	t.Helper()
	if all, _ := tree(t); !strings.Contains(fmt.Sprint(all), part) {
		t.Fatalf("there is no %s among %v", part, all)
	}
}

func exposesOnly(t *testing.T, want ...string) {
	t.Helper()
	if _, exposed := tree(t); !cmp.Equal(want, exposed) {
		t.Fatalf("others may read %v, and can read %v", want, exposed)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o600)))
}

// spilling starts a process that has spilled, and returns how to kill it.
func spilling(t *testing.T, path string, args ...string) (kill func()) {
	t.Helper()
	program, err := os.Executable()
	must(t, err)
	process := exec.Command(program, args...)
	process.Env = append(os.Environ(), "IDUNIFY_TEST_SPILL=duckdb:"+path)
	_, inErr := process.StdinPipe()
	output, outErr := process.StdoutPipe()
	must(t, errors.Join(inErr, outErr, process.Start()))
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("spilling gave %q", line)
	}
	return func() {
		must(t, process.Process.Kill())
		_ = process.Wait() // it was killed
		holds(t, spillPrefix)
	}
}

func TestADatabaseAndItsSideFilesArePrivateWhateverTheUmask(t *testing.T) {
	inNewFolder(t)
	e := open(t, "db", "CREATE TABLE t AS SELECT 'ann' AS name", "CHECKPOINT", "INSERT INTO t VALUES ('bob')", spill)
	holds(t, "db.wal")
	holds(t, "db.tmp/"+spillPrefix)
	exposesOnly(t)
	if umask := syscall.Umask(0o022); umask != 0o022 {
		t.Errorf("the umask became %o", umask)
	}

	hasCopied := false
	e.Intercept = func(statement Statement, send func() error) error {
		err := send()
		if strings.Contains(statement.SQL[0], "COPY FROM") {
			holds(t, copyName)
			exposesOnly(t)
			hasCopied = true
		}
		return err
	}
	must(t, errors.Join(e.RewriteFile(t.Context()), e.Close()))
	if !hasCopied {
		t.Error("nothing was copied")
	}
	holdsOnly(t, "db")
	exposesOnly(t)
}

func TestASharedDatabaseKeepsItsModeAndSharesItsLog(t *testing.T) {
	inNewFolder(t)
	write(t, "db", "")
	must(t, os.Chmod("db", 0o640))
	must(t, open(t, "db").Close())
	exposesOnly(t, "db")
	e := open(t, "db", "CREATE TABLE t AS SELECT 1")
	exposesOnly(t, "db", "db.wal")
	must(t, e.RewriteFile(t.Context()))
	exposesOnly(t, "db")
}

func TestAWriterClearsWhatKilledProcessesSpilled(t *testing.T) {
	inNewFolder(t)
	must(t, open(t, "db", "CREATE TABLE t AS SELECT 1").Close())
	for _, process := range [][]string{{"db"}, {"db", "as a reader"}, {inMemory}} {
		spilling(t, process[0], process[1:]...)()
		if len(process) == 1 { // the command gives a reader a umask
			exposesOnly(t)
		}
		must(t, open(t, "db").Close())
		holdsOnly(t, "db")
	}
}

func TestWhatIsStillInUseIsNotCleared(t *testing.T) {
	inNewFolder(t)
	kill := spilling(t, inMemory)
	must(t, open(t, inMemory).Close())
	kill()

	open(t, "db", spill)
	must(t, open(t, "db").Close())
	holds(t, "db.tmp/"+spillPrefix)
}

func TestKilledCopiesGoAndUsersFilesStay(t *testing.T) {
	inNewFolder(t)
	must(t, open(t, "db", "CREATE TABLE t AS SELECT 1").Close())
	database, err := os.ReadFile("db")
	must(t, err)
	for _, path := range []string{"db.partial", "db.partial.wal", "db.partial-123/" + copyName, "db.partial-123/" + copyName + ".wal"} {
		write(t, path, string(database))
	}
	must(t, open(t, "db").Close())
	holdsOnly(t, "db")

	users := []string{"db.partial", "db.partial-1/notes", "db.tmp/notes"}
	for _, path := range users {
		write(t, path, "a text of the user's")
	}
	spilling(t, "db")()
	exposesOnly(t, "db.partial-1", "db.tmp")
	e := open(t, "db")
	must(t, errors.Join(e.RewriteFile(t.Context()), e.Close()))
	holdsOnly(t, "db", "db.partial", "db.partial-1", "db.partial-1/notes", "db.tmp", "db.tmp/notes")

	write(t, "new.wal", "a text of the user's")
	if _, err := Open(t.Context(), "duckdb:new", Options{}); !strings.Contains(fmt.Sprint(err), "new.wal is not a log") {
		t.Errorf("a strange log gave %v", err)
	}
	holds(t, "new.wal")
}

func TestACopyTakesHalfTheMemoryUnlessATableIsTooWide(t *testing.T) {
	for columns, want := range map[int]string{1: "23.", 60: "47."} {
		inNewFolder(t)
		cells := strings.Repeat(", CAST(i AS VARCHAR)", columns)[1:]
		must(t, open(t, "db", "SET memory_limit = '1GB'", "CREATE TABLE t AS SELECT "+cells+" FROM range(50000) AS t (i)").Close())
		e := open(t, "db")
		must(t, e.RewriteFile(t.Context()))
		limit, err := Value[string](t.Context(), e, SQL("SELECT current_setting('memory_limit')"))
		must(t, errors.Join(err, e.Close()))
		rows, err := Value[int](t.Context(), open(t, "db"), SQL("SELECT count(*) FROM t"))
		must(t, err)
		if rows != 50000 || !strings.HasPrefix(limit, want) {
			t.Errorf("%d columns gave %d rows within %s", columns, rows, limit)
		}
	}
}
