export CGO_ENABLED := 0
export GOFLAGS := -buildvcs=false -trimpath

VERSION := $(shell sed -n 's/^  version: //p' builder-config.yaml)
TOOLS := $(CURDIR)/.tools
SOURCE_PACKAGES = $(shell go list ./... | grep -v /e2e)

.PHONY: build demo test e2e lint typecheck generate check-generated clean

build:
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o bin/ ./cmd/...

demo: build
	@bin/airlock demo

test: build
	go test ./...

e2e: build $(TOOLS)/prometheus e2e/agents/node_modules
	go test -tags e2e -exec $(CURDIR)/e2e/isolate.sh -timeout 30m ./e2e/...

lint: $(TOOLS)/golangci-lint
	$(TOOLS)/golangci-lint run ./...

typecheck: plugins/opencode/node_modules
	go vet $(SOURCE_PACKAGES)
	cd plugins/opencode && npx tsc

generate: $(TOOLS)/builder $(TOOLS)/mdatagen
	$(TOOLS)/builder --config builder-config.yaml --skip-compilation --skip-get-modules
	gofmt -w cmd/otelcol-airlock
	PATH='$(TOOLS)':"$$PATH" go generate ./...

check-generated: generate
	go mod tidy -diff
	@git diff --exit-code -- cmd/otelcol-airlock '*generated_*' '*documentation.md' \
		|| { echo 'generated files are out of date: run `make generate` and commit them'; exit 1; }

$(TOOLS)/builder $(TOOLS)/mdatagen: tools/gen/go.mod
	go -C tools/gen build -o $@ go.opentelemetry.io/collector/cmd/$(@F)

$(TOOLS)/golangci-lint: tools/lint/go.mod
	go -C tools/lint build -o $@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint

$(TOOLS)/prometheus: tools/prometheus/go.mod
	go -C tools/prometheus build -tags remove_all_sd -o $@ github.com/prometheus/prometheus/cmd/prometheus

%/node_modules: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

clean:
	rm -rf bin dist .tools
