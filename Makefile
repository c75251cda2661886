GOLANGCI_VERSION := v2.15.0
GOLANGCI := .cache/golangci-$(GOLANGCI_VERSION)/golangci-lint

export WRANGLER_SEND_METRICS := false

.PHONY: build test lint chromium

build: node_modules/.package-lock.json
	node scripts/build.js

test: build chromium
	go test -count=1 -p 2 ./kvcore/... ./tests/...

lint: build $(GOLANGCI)
	$(GOLANGCI) run ./kvcore/... ./tests/...
	GOOS=js GOARCH=wasm $(GOLANGCI) run ./cmd/... ./jsbridge/... ./kvcore/...
	npx biome ci --error-on-warnings
	npx tsc --noEmit --emitDeclarationOnly false

chromium:
	@scripts/need.sh $@

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

$(GOLANGCI):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
