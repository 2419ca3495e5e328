// Package testserver starts real Trino and Presto servers on loopback, for tests and benchmarks.
package testserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/idunify/idunify/internal/engine"
)

// ErrUnavailable says that this machine has no way to get a server.
var ErrUnavailable = errors.New("no server: set IDUNIFY_TEST_TRINO=trino://user@host:port (with catalogs hive, iceberg and memory), " +
	"or start Docker, or install micromamba")

// Options describes a server.
type Options struct {
	Presto bool
	// Workers are separate processes. With none, the coordinator does the work.
	Workers int
	// Properties are further lines of the coordinator's config.properties.
	Properties []string
	// Files are further files of its etc folder, by name.
	Files map[string]string
	// Benchmark leaves the JIT compiler at full strength, which slows short tests.
	Benchmark bool

	isLake bool
	env    []string // nil for this process's
}

// Server is a running cluster. Its URL lacks the catalog.
type Server struct {
	URL         string
	Coordinator *Node
	Workers     []*Node
	// BucketDir is where a lake keeps the objects of its bucket, a folder for each.
	BucketDir string
	stop      func()
}

// Stop ends the server and removes its files.
func (s *Server) Stop() { s.stop() }

// Trino returns the server that the environment names, or else starts one in Docker, or else from conda-forge.
func Trino(ctx context.Context) (*Server, error) {
	if url := os.Getenv("IDUNIFY_TEST_TRINO"); url != "" {
		return &Server{URL: url, stop: func() {}}, nil
	}
	if exec.CommandContext(ctx, "docker", "info").Run() == nil {
		return startContainer(ctx)
	}
	return Start(ctx, Options{})
}

// Install returns the folder of a conda-forge package, which it installs once into the user's cache.
func Install(ctx context.Context, presto bool) (string, error) {
	if presto {
		return install(ctx, "presto-0.284", "java", "presto-server=0.284")
	}
	return install(ctx, "trino-434", "java", "trino-server=434")
}

// install makes a folder of packages, unless it has the program already.
func install(ctx context.Context, name, program string, packages ...string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "idunify", name)
	if _, err := os.Stat(filepath.Join(dir, "bin", program)); err == nil {
		return dir, nil
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		return "", ErrUnavailable
	}
	args := append([]string{"create", "-y", "-q", "-p", dir, "-c", "conda-forge"}, packages...)
	if output, err := exec.CommandContext(ctx, "micromamba", args...).CombinedOutput(); err != nil {
		return "", errors.Join(fmt.Errorf("installing %s: %w\n%s", packages[0], err, output), os.RemoveAll(dir))
	}
	return dir, nil
}

// FreePort returns a loopback port that nothing listens on.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// WaitReady waits until a table can be written, which is later than the server says that it has started.
func (s *Server) WaitReady(ctx context.Context) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		e, err := engine.Open(ctx, s.URL+"/memory", engine.Options{})
		if err != nil {
			return struct{}{}, err
		}
		defer e.Close()
		nodes, err := engine.Value[int](ctx, e, engine.SQL("SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'"))
		if err == nil && nodes <= len(s.Workers) {
			err = errors.New("not all workers have joined")
		}
		return struct{}{}, errors.Join(err, e.Exec(ctx, engine.SQL("CREATE TABLE IF NOT EXISTS memory.default.ready AS SELECT 1 AS one")))
	}, backoff.WithBackOff(backoff.NewConstantBackOff(time.Second)), backoff.WithMaxElapsedTime(4*time.Minute))
	return err
}

func catalogs(presto bool, data string) map[string]string {
	lines := func(properties ...string) string { return strings.Join(properties, "\n") }
	hive := lines("hive.metastore=file", "hive.metastore.catalog.dir=file://"+data+"/hive")
	if presto {
		return map[string]string{
			"catalog/memory.properties": "connector.name=memory",
			"catalog/hive.properties": lines("connector.name=hive-hadoop2", hive,
				"hive.allow-drop-table=true", "hive.allow-rename-table=true", "hive.allow-add-column=true", "hive.create-empty-bucket-files=false"),
		}
	}
	return map[string]string{
		"catalog/memory.properties": "connector.name=memory",
		"catalog/hive.properties":   lines("connector.name=hive", hive, "hive.security=allow-all"),
		"catalog/iceberg.properties": lines("connector.name=iceberg", "iceberg.catalog.type=TESTING_FILE_METASTORE",
			"hive.metastore.catalog.dir=file://"+data+"/iceberg"),
	}
}
