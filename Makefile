export CGO_ENABLED ?= 0

JS_PARTS := $(patsubst %/src,%,$(wildcard workerhost/internal/js/*/src))
TSCONFIGS = $(shell git ls-files --cached --others --exclude-standard '*tsconfig.json' ':!:*testdata/*')

.PHONY: build test js typecheck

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
	rm -rf pluginsdk/js/*/dist
	npx tsc -p pluginsdk/js/plugin-sdk
	npx tsc -p pluginsdk/js/core

typecheck: node_modules
	@set -e; for config in $(TSCONFIGS); do echo "tsc $$config"; npx tsc --noEmit -p $$config; done
