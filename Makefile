VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BUILD = go build -trimpath -ldflags '-s -w -X github.com/idunify/idunify/internal/cli.release=$(VERSION)'
STATIC = linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
HOST = $(shell go env GOOS)-$(shell go env GOARCH)
WITH_TRINO = go run ./internal/testserver/withserver

.PHONY: build store-format test test-all test-trino test-presto conformance lint golden bench dist

build:
	go build ./cmd/idunify

test:
	go test -timeout 1h ./...

test-trino:
	IDUNIFY_TEST_SERVERS=1 go test -count=1 -timeout 80m ./internal/e2e

test-all: test-presto
	IDUNIFY_TEST_ALL=1 go test -count=1 -timeout 0 ./...

test-presto:
	IDUNIFY_TEST_ALL=1 scripts/with-presto go test -count=1 -timeout 2h ./internal/e2e

# CONFORMANCE is the path of an outside checker, which takes --bin and --engine.
GROUPS = full incremental language vendor keys identity profiles nightly safety
ifdef CONFORMANCE
test-all: conformance
endif
conformance: build
	$(CONFORMANCE) --bin ./idunify $(GROUPS)
	$(WITH_TRINO) sh -ec 'for c in hive iceberg memory; do $(CONFORMANCE) --bin ./idunify --engine $$IDUNIFY_TEST_TRINO/$$c $(GROUPS); done'
	IDUNIFY_BIN=$(CURDIR)/idunify $(WITH_TRINO) -lake sh -ec 'for c in hive iceberg delta jdbc; do \
		$(CONFORMANCE) --bin .ci/on-lake --engine trino://etl@$${IDUNIFY_TEST_LAKE#*@}/$$c incremental; done'
	scripts/with-presto sh -c '$(CONFORMANCE) --bin ./idunify --engine $$IDUNIFY_TEST_PRESTO/hive $(GROUPS)'

lint:
	go vet ./...
	golangci-lint run ./...

golden:
	go test ./golden -update

store-format:
	IDUNIFY_TEST_ALL=1 go test -count=1 ./internal/e2e -run TestStoreThisFormat -store-format

bench:
	go run ./bench $(BENCH)

dist:
	rm -rf dist
	$(foreach t,$(STATIC),CGO_ENABLED=0 GOOS=$(word 1,$(subst -, ,$t)) GOARCH=$(word 2,$(subst -, ,$t)) \
		$(BUILD) -o dist/idunify-$t$(if $(findstring windows,$t),.exe) ./cmd/idunify &&) true
	CGO_ENABLED=1 $(BUILD) -o dist/idunify-duckdb-$(HOST)$(shell go env GOEXE) ./cmd/idunify
