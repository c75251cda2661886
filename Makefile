GOLANGCI_VERSION := v2.15.0
GOLANGCI := .cache/golangci-$(GOLANGCI_VERSION)/golangci-lint
EXAMPLE := capacitor-plugin/example

export WRANGLER_SEND_METRICS := false

.PHONY: build demo test lint chromium

build: node_modules/.package-lock.json | $(EXAMPLE)/node_modules/kvwasm
	node scripts/build.js

demo: build
	node scripts/demo.js

test: build chromium
	go test -count=1 -p 2 ./kvcore/... ./tests/...

lint: build $(GOLANGCI)
	$(GOLANGCI) run ./kvcore/... ./tests/...
	GOOS=js GOARCH=wasm $(GOLANGCI) run ./cmd/... ./jsbridge/... ./kvcore/...
	npx biome ci --error-on-warnings
	npx tsc --noEmit --emitDeclarationOnly false
	npx tsc -p $(EXAMPLE) && npx tsc -p $(EXAMPLE)/worker

chromium:
	@scripts/need.sh $@

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

# The example's other dependencies are found further up, in our own node_modules.
$(EXAMPLE)/node_modules/kvwasm:
	mkdir -p $(@D) && ln -s ../../.. $@

$(GOLANGCI):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
