export CGO_ENABLED ?= 0

JS_PARTS := $(patsubst %/src,%,$(wildcard workerhost/internal/js/*/src))
TSCONFIGS = $(shell git ls-files --cached --others --exclude-standard '*tsconfig.json' ':!:*testdata/*')

.PHONY: build test js cldr typecheck

build:
	go build -o bin/sidecar ./sidecar

test:
	go test ./...

# The targets below need Node. Their outputs are committed, so building does not.
node_modules: package.json package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

js: node_modules
	go run ./workerhost/internal/js/bundle $(JS_PARTS)
	node workerhost/internal/js/regex/engine/generate/properties.js
	rm -rf pluginsdk/js/*/dist
	npx tsc -p pluginsdk/js/plugin-sdk
	npx tsc -p pluginsdk/js/core

# CLDR's packages are 300 MB, so they have a package.json of their own.
cldr:
	cd workerhost/internal/js/intl/cldr/generate && npm ci --no-audit --no-fund && go run . && cp node_modules/cldr-core/LICENSE .. && rm -rf node_modules

typecheck: node_modules
	@set -e; for config in $(TSCONFIGS); do echo "tsc $$config"; npx tsc --noEmit -p $$config; done
