GOLANGCI_VERSION := v2.16.0
GOLANGCI := .cache/golangci-$(GOLANGCI_VERSION)/golangci-lint
EXAMPLE := capacitor-plugin/example

# "all" runs the browser tests in WebKit as well.
export ENGINES ?= chromium
export WRANGLER_SEND_METRICS := false

.PHONY: build demo test soak bench lint browsers

build: node_modules/.package-lock.json | $(EXAMPLE)/node_modules/kvwasm
	node scripts/build.js

demo: build
	node scripts/demo.js

test: build browsers
	go test -count=1 -p 2 -timeout 20m $(GOTESTFLAGS) ./kvcore/... ./tests/...
	GOOS=js GOARCH=wasm go test -count=1 -exec "$$(go env GOROOT)/lib/wasm/go_js_wasm_exec" $(GOTESTFLAGS) ./jsbridge

soak bench: ENGINES = all

soak: build browsers
	scripts/soak.sh

# ROWS='get text' times only the rows that match, in seconds, and writes nothing.
bench: build browsers
	go test -run '^$$' -bench . -benchtime 1x -timeout 1h ./tests/bench
	npx biome format --write README.md

lint: build $(GOLANGCI)
	$(GOLANGCI) run --build-tags soak ./kvcore/... ./tests/...
	GOOS=js GOARCH=wasm $(GOLANGCI) run ./cmd/... ./jsbridge/... ./kvcore/... ./tests/bench/empty
	npx biome ci --error-on-warnings
	npx tsc --noEmit --emitDeclarationOnly false
	npx tsc -p $(EXAMPLE) && npx tsc -p $(EXAMPLE)/worker

browsers:
	@scripts/need.sh chromium
	@[ "$(ENGINES)" != all ] || scripts/need.sh webkit

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

# The example's other dependencies are found further up, in our own node_modules.
$(EXAMPLE)/node_modules/kvwasm:
	mkdir -p $(@D) && ln -s ../../.. $@

$(GOLANGCI):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
