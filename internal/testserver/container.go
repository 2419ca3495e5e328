package testserver

import (
	"context"
	"errors"
	"strings"

	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"
)

func startContainer(ctx context.Context) (*Server, error) {
	var files []testcontainers.ContainerFile
	for name, text := range catalogs(false, "/tmp") {
		files = append(files, testcontainers.ContainerFile{Reader: strings.NewReader(text), ContainerFilePath: "/etc/trino/" + name, FileMode: 0o644})
	}
	container, err := testcontainers.Run(ctx, "trinodb/trino:434",
		testcontainers.WithExposedPorts("8080/tcp"), testcontainers.WithFiles(files...),
		testcontainers.WithWaitStrategy(wait.ForListeningPort("8080/tcp")))
	server := &Server{stop: func() { _ = testcontainers.TerminateContainer(container) }}
	if err == nil {
		var address string
		address, err = container.PortEndpoint(ctx, "8080/tcp", "")
		server.URL = "trino://test@" + address
	}
	if err == nil {
		err = server.WaitReady(ctx)
	}
	if err != nil {
		server.Stop()
		return nil, errors.Join(errors.New("starting Trino in Docker"), err)
	}
	return server, nil
}
