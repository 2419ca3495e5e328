package testserver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Node is one server process.
type Node struct {
	dir       string
	args, env []string
	process   *exec.Cmd
}

// Kill ends the process at once, as a lost machine would.
func (n *Node) Kill() {
	if n.process != nil {
		_ = n.process.Process.Kill() // it may have died already
		_ = n.process.Wait()
		n.process = nil
	}
}

// Start starts the process, or starts it again after Kill.
func (n *Node) Start() error {
	log, err := os.Create(filepath.Join(n.dir, "server.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	process := exec.Command(n.args[0], n.args[1:]...)
	process.Dir, process.Env, process.Stdout, process.Stderr = n.dir, n.env, log, log
	if err := process.Start(); err != nil {
		return err
	}
	n.process = process
	return nil
}

// cluster is what the nodes of one server share.
type cluster struct {
	Options
	product, home, dir string
	port               int
}

// Start starts a server from conda-forge.
func Start(ctx context.Context, options Options) (*Server, error) {
	c := cluster{Options: options, product: "trino"}
	var err error
	if options.Presto {
		// Its Thrift port listens on every address.
		if interfaces, _ := net.Interfaces(); slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
			return nil, errors.New("start Presto in a network namespace of its own, as scripts/with-presto does")
		}
		c.product = "presto"
	}
	c.home, err = Install(ctx, options.Presto)
	if err != nil {
		return nil, err
	}
	c.port, err = FreePort()
	if err != nil {
		return nil, err
	}
	c.dir, err = os.MkdirTemp("", "idunify-"+c.product)
	if err != nil {
		return nil, err
	}
	var nodes []*Node
	server := &Server{URL: fmt.Sprintf("%s://test@127.0.0.1:%d", c.product, c.port), stop: func() {
		for _, node := range nodes {
			node.Kill()
		}
		_ = os.RemoveAll(c.dir) // it is in the temporary folder
	}}
	for i := 0; i <= options.Workers && err == nil; i++ {
		var node *Node
		node, err = c.node(i)
		if err == nil {
			nodes, err = append(nodes, node), node.Start()
		}
	}
	if err == nil {
		server.Coordinator, server.Workers = nodes[0], nodes[1:]
		err = server.WaitReady(ctx)
	}
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(c.dir, "node0", "server.log"))
		server.Stop()
		return nil, fmt.Errorf("starting %s: %w\n%s", c.product, err, log[max(0, len(log)-3000):])
	}
	return server, nil
}

// node writes the files of node i; the coordinator is node 0.
func (c cluster) node(i int) (*Node, error) {
	dir, installed := filepath.Join(c.dir, fmt.Sprint("node", i)), filepath.Join(c.home, "opt", c.product+"-server")
	files, port := catalogs(c.Presto, c.dir), c.port
	properties := []string{
		fmt.Sprint("coordinator=", i == 0), fmt.Sprint("discovery.uri=http://127.0.0.1:", c.port),
		"plugin.dir=" + filepath.Join(dir, "plugin"), "http-server.log.enabled=false",
	}
	if !c.Benchmark {
		// The server goes over all the tasks that it remembers several times a second.
		properties = append(properties, "task.concurrency=1", "task.info.max-age=15s", "query.min-expire-age=1m")
	}
	var err error
	if i == 0 {
		maps.Copy(files, c.Files)
		properties = slices.Concat(properties, c.Properties, []string{fmt.Sprint("node-scheduler.include-coordinator=", c.Workers == 0)})
	} else {
		port, err = FreePort()
	}
	if err != nil {
		return nil, err
	}
	plugins, main := []string{"hive", "iceberg", "memory", "password-authenticators"}, "io.trino.server.TrinoServer"
	if c.Presto {
		plugins, main = []string{"hive-hadoop2", "memory"}, "com.facebook.presto.server.PrestoServer"
		properties = append(properties, "discovery-server.enabled=true", "grouped-execution-enabled=false")
	}
	files["config.properties"] = strings.Join(append(properties, fmt.Sprint("http-server.http.port=", port)), "\n")
	err = errors.Join(os.MkdirAll(filepath.Join(dir, "etc", "catalog"), 0o700), os.MkdirAll(filepath.Join(dir, "plugin"), 0o700))
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, "etc", name), []byte(text), 0o600))
	}
	for _, plugin := range plugins {
		err = errors.Join(err, os.Symlink(filepath.Join(installed, "plugin", plugin), filepath.Join(dir, "plugin", plugin)))
	}
	if c.isLake {
		err = errors.Join(err, linkLakePlugins(filepath.Join(installed, "plugin"), filepath.Join(dir, "plugin")))
	}
	args := []string{
		filepath.Join(c.home, "bin", "java"), "-cp", filepath.Join(installed, "lib", "*"), "-Xmx6G", "-XX:ReservedCodeCacheSize=512M",
		"-Djdk.attach.allowAttachSelf=true", "-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-Dcom.sun.management.jmxremote.host=127.0.0.1",
		"-Dnode.environment=test", fmt.Sprint("-Dnode.id=node", i), "-Dnode.internal-address=127.0.0.1", "-Dnode.bind-ip=127.0.0.1",
		"-Dconfig=etc/config.properties", "-Dcom.amazonaws.sdk.disableEc2Metadata=true",
	}
	if c.Benchmark {
		args = append(args, "-XX:+UseG1GC")
	} else {
		// Small queries spend their time loading generated classes and collecting short-lived objects.
		args = append(args, "-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
			"-XX:+UseParallelGC", "-Xms3G", "-Xmn2G")
	}
	return &Node{dir: dir, args: append(args, main), env: c.env}, err
}
