package testserver

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

var (
	//go:embed lake/glue.py
	glueServer string
	//go:embed lake/rules.json
	accessRules string
	//go:embed lake/jdbc.sql
	jdbcTables string
)

// Bucket is the one bucket of a lake.
const Bucket = "lake"

// dummyKey is the user name, the password and both keys of everything in a lake.
const dummyKey = "not-a-real-key"

// Lake returns the lake that the environment names, or else starts one.
func Lake(ctx context.Context) (*Server, error) {
	if url := os.Getenv("IDUNIFY_TEST_LAKE"); url != "" {
		return &Server{URL: url, BucketDir: os.Getenv("IDUNIFY_TEST_BUCKET"), stop: func() {}}, nil
	}
	return StartLake(ctx)
}

// StartLake starts Trino over S3 and Glue, played by MinIO and moto, with file-based access control. Its catalogs are hive, iceberg and delta
// on Glue; jdbc, which is Iceberg without views; and overwriting, a Hive whose INSERT replaces a table's rows.
// The user test may do anything. The user etl may read schemas src_*, shop and web, and owns out_*, check_* and cdp_unification_*.
func StartLake(ctx context.Context) (*Server, error) {
	tools, err := install(ctx, "lake", "minio", "minio-server", "moto", "flask", "flask-cors", "boto3", "pyparsing", "python=3.12")
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "idunify-lake")
	if err != nil {
		return nil, err
	}
	s3Port, s3Err := FreePort()
	gluePort, glueErr := FreePort()
	s3, glue := fmt.Sprint("127.0.0.1:", s3Port), fmt.Sprint("127.0.0.1:", gluePort)
	// No real key, proxy or metadata address may reach these processes.
	env := []string{
		"HOME=" + dir, "AWS_EC2_METADATA_DISABLED=true", "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=" + dummyKey, "AWS_SECRET_ACCESS_KEY=" + dummyKey,
		"MINIO_ROOT_USER=" + dummyKey, "MINIO_ROOT_PASSWORD=" + dummyKey, "MINIO_UPDATE=off", "MINIO_BROWSER=off",
	}
	services := []*Node{
		{dir: filepath.Join(dir, "s3"), env: env, args: []string{filepath.Join(tools, "bin", "minio"), "server", "--quiet", "--address", s3, "data"}},
		{dir: dir, env: env, args: []string{filepath.Join(tools, "bin", "python"), "-c", glueServer, fmt.Sprint(gluePort)}},
	}
	stopServices := func() {
		for _, service := range services {
			service.Kill()
		}
		_ = os.RemoveAll(dir) // it is in the temporary folder
	}
	bucketDir := filepath.Join(dir, "s3", "data", Bucket)
	err = errors.Join(s3Err, glueErr, os.MkdirAll(bucketDir, 0o700), services[0].Start(), services[1].Start(), awaitPort(ctx, s3), awaitPort(ctx, glue))
	var server *Server
	if err == nil {
		server, err = Start(ctx, Options{Files: lakeFiles(dir, s3, glue), env: env, isLake: true})
	}
	if err != nil {
		stopServices()
		return nil, fmt.Errorf("starting the lake: %w", err)
	}
	stopTrino := server.stop
	server.BucketDir, server.stop = bucketDir, func() {
		stopTrino()
		stopServices()
	}
	return server, nil
}

func awaitPort(ctx context.Context, address string) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		connection, err := net.Dial("tcp", address)
		if err != nil {
			return struct{}{}, err
		}
		return struct{}{}, connection.Close()
	}, backoff.WithBackOff(backoff.NewConstantBackOff(200*time.Millisecond)), backoff.WithMaxElapsedTime(2*time.Minute))
	return err
}

func lakeFiles(dir, s3, glue string) map[string]string {
	onS3 := func(properties ...string) string {
		return strings.Join(append(properties, "hive.s3.endpoint=http://"+s3, "hive.s3.region=us-east-1", "hive.s3.path-style-access=true",
			"hive.s3.aws-access-key="+dummyKey, "hive.s3.aws-secret-key="+dummyKey), "\n")
	}
	// moto has a Glue of its own for each region.
	onGlue := func(region string, properties ...string) string {
		return onS3(append(properties, "hive.metastore.glue.region="+region, "hive.metastore.glue.endpoint-url=http://"+glue,
			"hive.metastore.glue.aws-access-key="+dummyKey, "hive.metastore.glue.aws-secret-key="+dummyKey)...)
	}
	return map[string]string{
		"catalog/hive.properties": onGlue("us-east-1", "connector.name=hive", "hive.metastore=glue", "hive.security=allow-all"),
		"catalog/overwriting.properties": onGlue("us-west-1", "connector.name=hive", "hive.metastore=glue", "hive.security=allow-all",
			"hive.insert-existing-partitions-behavior=OVERWRITE"),
		"catalog/iceberg.properties": onGlue("us-east-2", "connector.name=iceberg", "iceberg.catalog.type=glue"),
		"catalog/delta.properties":   onGlue("us-west-2", "connector.name=delta_lake", "hive.metastore=glue", "delta.enable-non-concurrent-writes=true"),
		"catalog/jdbc.properties": onS3("connector.name=iceberg", "iceberg.catalog.type=jdbc", "iceberg.jdbc-catalog.driver-class=org.h2.Driver",
			"iceberg.jdbc-catalog.catalog-name=lake", "iceberg.jdbc-catalog.default-warehouse-dir=s3://"+Bucket+"/jdbc",
			"iceberg.jdbc-catalog.connection-url=jdbc:h2:"+dir+"/jdbc;DB_CLOSE_DELAY=-1;INIT=RUNSCRIPT FROM 'etc/jdbc.sql'"),
		"jdbc.sql": jdbcTables, "rules.json": accessRules,
		"access-control.properties": "access-control.name=file\nsecurity.config-file=etc/rules.json",
	}
}

// linkLakePlugins adds Delta Lake, and gives Iceberg the H2 driver that another plugin ships.
func linkLakePlugins(installed, plugins string) error {
	iceberg := filepath.Join(plugins, "iceberg")
	err := errors.Join(os.Remove(iceberg), os.Mkdir(iceberg, 0o700), os.Symlink(filepath.Join(installed, "delta-lake"), filepath.Join(plugins, "delta-lake")))
	for _, pattern := range []string{"iceberg/*", "raptor-legacy/h2-*.jar"} {
		paths, _ := filepath.Glob(filepath.Join(installed, pattern)) // the patterns are valid
		for _, path := range paths {
			err = errors.Join(err, os.Symlink(path, filepath.Join(iceberg, filepath.Base(path))))
		}
	}
	return err
}
