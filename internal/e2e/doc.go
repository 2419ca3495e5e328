// Package e2e tests whole runs on real engines. It has only tests, which share one Trino server.
package e2e
