SUBGRAPHS := users social media feed search notifications
GENERATED := graph schema.graphqls docs/settings.md gateway/testdata/supergraph.graphqls
LINTER_VERSION := v2.15.0
LINTER := .tools/golangci-lint-$(LINTER_VERSION)/golangci-lint
NODE_MODULES := tools/node_modules/.package-lock.json
EXAMPLE_MODULES := examples/pronouns/node_modules/.package-lock.json
FFMPEG := .tools/ffmpeg/bin/ffmpeg
PEERS_NODE := .tools/node/bin
DEPLOY_TOOLS := .tools/deploy/bin
VERSION ?= $(shell git describe --tags --always --dirty)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
TESTFLAGS ?=
RACE ?= ./...
FUZZTIME ?= 1m
ONLY ?= *
PARTS ?= 1
SEED ?= $(TIDINGS_TEST_SEED)
# The scenarios that kill a process or cut a server off.
FAULTS := Chaos|Storm|Kill9|ResumesInAnother|ResumesOnAnother|TestWithout(Solr|ActiveMQ|Redis|Neo4j|S3|MongoDB)
# The scenarios of protocols, clients and commands, in which the stores play no part of their own.
SURFACES := $(shell cd internal/e2e && sed -n 's/^func \(Test[A-Za-z0-9]*\).*/\1/p' \
	$(addsuffix _test.go,anonymous authorize caching client client_demo client_offline clients drain gateway hints howto outside pages player scopes sse subgraphs transcoding turnpairs tutorial video) | paste -sd '|' -)
# Without nodynamic, the WebP library prefers the system's libwebp, and the binary is not static.
TAGS := -tags nodynamic

.PHONY: run build dist check-deploy test test-race lint generate check-generated check-schema release-schema fuzz ffmpeg bench peers node-tools stack-up stack-down run-cluster test-cluster test-cluster-faults test-cluster-quick test-cluster-input test-shards test-storm test-upgrade test-cluster-chaos chaos

run: build ## Serve a demo community on embedded stores.
	@$(MAKE) --no-print-directory ffmpeg || echo "Carrying on without it: video, HEIC and AVIF need an FFmpeg on the PATH."
	bin/tidings serve --demo

build: ## Write bin/tidings.
	CGO_ENABLED=0 go build $(TAGS) -o bin/tidings ./cmd/tidings

dist: ## Write a release archive to dist/ for each of TARGETS, with checksums.
	deploy/dist '$(VERSION)' $(TARGETS)

check-deploy: $(DEPLOY_TOOLS) ## Validate the Dockerfile, Compose file, manifests and unit. Needs micromamba, Node and systemd.
	deploy/check $(DEPLOY_TOOLS)

test: ## Run the tests. Those that need more than Go skip, and say why.
	go test $(TAGS) -timeout 20m $(TESTFLAGS) ./...

test-race: ## Run the tests with the race detector. All of them take about fifteen minutes.
	go test $(TAGS) -race -timeout 30m -count=1 $(RACE)

stack-up: ## Install the cluster's servers in .tools/stack, and start them on loopback.
	deploy/local/stack up

stack-down: ## Stop what stack-up started. Its data stays.
	deploy/local/stack down

run-cluster: build stack-up ffmpeg ## Serve the demo from separate processes behind nginx.
	deploy/local/cluster $(abspath bin/tidings) 7443 --demo

test-cluster: stack-up ffmpeg ## Run the contracts and the scenarios on the cluster's servers.
	TIDINGS_TEST_CLUSTER=1 go test $(TAGS) -timeout 30m -count=1 $(TESTFLAGS) \
		$$(go list -test -f '{{.ImportPath}} {{.Deps}}' ./... | awk '/internal\/stacktest/ && $$1 !~ /media\/internal/ && sub(/\.test$$/, "", $$1) { print $$1 }')

test-cluster-faults: ## Of test-cluster, run only the scenarios that kill a process or cut a server off.
	$(MAKE) test-cluster TESTFLAGS="-run '$(FAULTS)'"

test-cluster-quick: ## Run test-cluster without those, and without the scenarios in which the stores play no part.
	$(MAKE) test-cluster TESTFLAGS="-skip '$(FAULTS)|$(SURFACES)'"

test-shards: ## Run test-cluster with MongoDB sharded over two shards of its own. deploy/local/shards down stops them.
	deploy/local/shards up
	TIDINGS_TEST_SHARDS=1 $(MAKE) test-cluster

test-cluster-input: stack-up ## Run the real-input scenario across two gateways. It takes about ten minutes.
	@test -d "$$TIDINGS_TESTDATA" || (echo "Set TIDINGS_TESTDATA to the folder of samples: see docs/architecture.md." && false)
	TIDINGS_TEST_CLUSTER=1 go test $(TAGS) -timeout 30m -count=1 -v -run RealInput ./internal/e2e ./subgraphs/search

test-storm: stack-up ## Cut off 200 clients at random while 2,000 posts flow and processes are killed, on both sets of stores.
	for cluster in "" 1; do TIDINGS_TEST_STORM=1 TIDINGS_TEST_CLUSTER=$$cluster go test $(TAGS) -timeout 30m -count=1 -v -run Storm ./internal/e2e || exit; done

test-upgrade: stack-up ## Fill a site with the release at FROM, a git revision, and carry on with this one, on both sets of stores.
	@test -n '$(FROM)' || (echo "Name the earlier release, as in make test-upgrade FROM=HEAD~10." && false)
	earlier=$$(mktemp -d) && trap 'rm -rf "$$earlier"' EXIT && git archive '$(FROM)' | tar -xC "$$earlier" && \
		go build -C "$$earlier" $(TAGS) -o tidings ./cmd/tidings && for cluster in "" 1; do \
		TIDINGS_TEST_EARLIER="$$earlier/tidings" TIDINGS_TEST_CLUSTER=$$cluster go test $(TAGS) -count=1 -v -run EarlierRelease ./internal/e2e || exit; done

test-cluster-chaos: stack-up ## Kill and pause Tidings' own processes under load, on the cluster's servers, and check the history.
	TIDINGS_TEST_CLUSTER=1 go test $(TAGS) -timeout 20m -count=1 -v -run ChaosInShort ./bench/chaos

chaos: ## Run the faults of docs/faults.md on servers of their own. ONLY='kill-*,flush-redis' chooses some, SEED=N replays, and PARTS=10 takes a tenth of the data set.
	TIDINGS_TEST_FAULTS='$(ONLY)' TIDINGS_TEST_SEED='$(SEED)' TIDINGS_TEST_PARTS='$(PARTS)' go test $(TAGS) -timeout 0 -count=1 -v -run '^TestChaos$$' ./bench/chaos

lint: $(LINTER) node-tools ## Lint and type-check the Go, the scripts and the JavaScript. Needs ShellCheck.
	go vet $(TAGS) ./...
	$(LINTER) run
	shellcheck -x .ci/run deploy/check deploy/dist deploy/compose/front.sh $(addprefix deploy/local/,stack cluster shards processes.sh servers/*.sh)
	tools/node_modules/.bin/eslint --config tools/eslint.config.js tools examples web bench/peers
	cd tools && npx tsc && npx tsc --project ../web

generate: $(NODE_MODULES) ## Rewrite graph/ and schema.graphqls from the subgraphs' SDL, and docs/settings.md from the flags.
	go build -o .tools/generate ./tools/generate
	for name in $(SUBGRAPHS); do .tools/generate $$name || exit; done
	node tools/compose.js $(SUBGRAPHS)
	node tools/compose-shop.js
	go run ./tools/settings >docs/settings.md

check-generated: generate ## Fail if the committed generated files are out of date.
	@git status --short -- $(GENERATED) | (! grep .) || (echo "Run make generate, and commit the result." && false)

check-schema: $(NODE_MODULES) ## Fail if schema.graphqls breaks clients of the last release.
	node tools/check-schema.js tools/released.graphqls schema.graphqls

release-schema: check-schema ## At a release, make today's schema the one that later ones must not break.
	cp schema.graphqls tools/released.graphqls

fuzz: ## Run each fuzz target for FUZZTIME.
	grep -rE --include='*_test.go' -o '^func Fuzz\w+' . | while IFS=': ' read -r file _ target; do \
		go test $(TAGS) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x "$$(dirname "$$file")" || exit; done

ffmpeg: $(FFMPEG) ## Install a current FFmpeg in .tools. It needs micromamba.

bench: ## Run the benchmarks.
	go test $(TAGS) -run '^$$' -bench . -timeout 60m ./bench

peers: $(PEERS_NODE)/node ## Install the npm gateways that a benchmark measures, and a Node that is new enough for them. It needs micromamba.
	cd bench/peers && PATH="$(abspath $(PEERS_NODE)):$$PATH" npm ci --ignore-scripts

node-tools: $(NODE_MODULES) $(EXAMPLE_MODULES) ## Install the composer, and the npm packages that some tests drive.

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci

$(FFMPEG):
	@command -v micromamba >/dev/null || (echo "FFmpeg cannot be installed without micromamba." && false)
	@echo "Installing FFmpeg in .tools/ffmpeg (about 700 MB)."
	micromamba create --quiet --yes --prefix $(abspath .tools/ffmpeg) --override-channels --channel conda-forge ffmpeg=9

$(DEPLOY_TOOLS):
	micromamba create --quiet --yes --prefix $(abspath $(@D)) --override-channels --channel conda-forge \
		kustomize=5.8 docker-compose=5 kubernetes-server=1.34 kubernetes-client=1.34 etcd openssl=3

$(PEERS_NODE)/node:
	micromamba create --quiet --yes --prefix $(abspath $(@D)/..) --override-channels --channel conda-forge nodejs=24

$(LINTER):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)
