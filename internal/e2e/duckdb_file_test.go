package e2e

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/idunify/idunify/internal/cli"
	"github.com/idunify/idunify/internal/engine"
)

// storageFormat is the number in a DuckDB file's header. DuckDB 1.4 reads up to 67.
func storageFormat(t *testing.T, path string) uint64 {
	t.Helper()
	return binary.LittleEndian.Uint64([]byte(readFile(t, path))[12:20])
}

func TestFilesHaveAFormatThatOlderClientsOpen(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 2)
	path := strings.TrimPrefix(s.url, "duckdb:")
	want, newer := s.everything(), filepath.Join(t.TempDir(), "newer.duckdb")
	s.exec(fmt.Sprintf("ATTACH '%s' AS newer (STORAGE_VERSION 'latest'); COPY FROM DATABASE duckdb TO newer; DETACH newer", newer))
	same(t, "a new file is old, and the copy is not", []bool{true, false}, []bool{storageFormat(t, path) <= 67, storageFormat(t, newer) <= 67})

	s.url = "duckdb:" + newer
	must(t, s.engine.Close())
	var stdout strings.Builder
	cli.Run([]string{"convert", "--engine", s.url}, &stdout, &stdout)
	contains(t, &stdout, "Converted")
	s.open()
	same(t, "the copy is old", true, storageFormat(t, newer) <= 67)
	same(t, "tables", want, s.everything())
	same(t, "mode", "incremental", s.run().Mode)
}

func TestAwkwardPathsAndStubsOpen(t *testing.T) {
	engineURL(t, "duckdb")
	dir := filepath.Join(t.TempDir(), "100% a%20b")
	must(t, os.Mkdir(dir, 0o700))
	path := filepath.Join(dir, "50%.duckdb")
	must(t, os.WriteFile(path, nil, 0o600))
	s := newLoginsSite(t, "duckdb:"+path)
	s.run()
	contains(t, s.output("status"), "Next run:")
	same(t, "the format", true, storageFormat(t, path) <= 67)
}

// holdFile opens a DuckDB for reading, says so, and keeps it until its input ends. TestMain calls it in a process of its own.
func holdFile(url string) int {
	e, err := engine.Open(context.Background(), url, engine.Options{ReadOnly: true})
	if err != nil {
		return 1
	}
	defer e.Close()
	fmt.Println("open")
	_, _ = os.Stdin.Read(make([]byte, 1)) // it returns when the pipe is closed
	return 0
}

func TestARunWaitsForAReaderAndThenNamesIt(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 2)
	must(t, s.engine.Close())
	defer s.open()
	reader := exec.Command(os.Args[0])
	reader.Env = append(os.Environ(), "IDUNIFY_TEST_HOLD="+s.url)
	input, err := reader.StdinPipe()
	must(t, err)
	output, err := reader.StdoutPipe()
	must(t, err)
	must(t, reader.Start())
	bufio.NewScanner(output).Scan()

	_, stderr, status := s.call("status")
	same(t, "status of a second reader: "+stderr, 0, status)
	_, stderr, status = s.call("run", "--reader-timeout=300ms")
	same(t, "status", 3, status)
	contains(t, stderr, "a reader is in the way", fmt.Sprint(reader.Process.Pid))

	time.AfterFunc(500*time.Millisecond, func() { _ = input.Close() })
	stdout, stderr, _ := s.call("run")
	contains(t, stdout+stderr, "Published")
	must(t, reader.Wait())
}
