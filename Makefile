# make run is the place to start. Go's own cache decides what needs building again.
.PHONY: build headless run test race cross wine slurm bench baselines dist shaders lint clean

LINT_VERSION := v2.15.0
TOUR := bench --path tour --clock fixed --seconds 4 --size 640x360 --dump 60 -o out/tour

build:
	@scripts/need build window import
	go build -o bin/ ./cmd/explorer ./tools/cook

# For servers: no GLFW and no X11.
headless:
	@scripts/need build import
	go build -tags headless -o bin/explorer-headless ./cmd/explorer

# make run ARGS="world.ffw --fullscreen" passes arguments on.
run:
	@scripts/need build window run import
	@$(MAKE) --no-print-directory build
	@if [ -n "$$DISPLAY" ] || [ "$$(uname)" = Darwin ] || [ "$$OS" = Windows_NT ]; then \
		bin/explorer $(ARGS); \
	else \
		echo "There is no display, so this flies a short tour without one." >&2; \
		bin/explorer $(TOUR) $(ARGS) && echo "The pictures are in $(CURDIR)/out/tour." >&2; \
	fi

# The test of the examples builds them with -trimpath. With the same flag here, all these share their compiled packages.
test race lint: export GOFLAGS := $(shell go env GOFLAGS) -trimpath

test:
	@scripts/need build window run import test
	go test -timeout 30m ./...
	go test -tags headless ./window

# The packages whose goroutines share state, and the quick tests of the engine's selection worker. The detector itself allocates.
# It would also take minutes to cook the sample, so a run without it does that first. The last run checks every pointer that crosses to C.
race: export FARFIELD_TEST_CACHE ?= $(CURDIR)/out/test-cache
race:
	@scripts/need build run
	go test -race -short -skip AllocatesNothing ./streamer/... ./upload ./block ./scene/... ./vt
	go test -short -count=1 -run TestALateSelection .
	go test -race -short -run 'TestALateSelection|TestTheAPIMayBeCalledWhileTheWorkerSelects' .
	GOEXPERIMENT=cgocheck2 go test -short ./gpu ./upload

# Does it still compile elsewhere? All of it for Windows; for macOS on arm64, what needs no C compiler.
cross:
	scripts/for-windows go build -trimpath ./...
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go build -trimpath ./internal/cook/... ./assets ./block ./internal/process ./scene/... ./streamer

# The streamer's tests of Windows files, among them that several reads are in flight at once.
wine:
	GOOS=windows GOARCH=amd64 go test -exec "$(CURDIR)/scripts/under-wine" -count=1 -v -run 'InFlight|Cancels|File' ./streamer

# Starts a Slurm of one node, cooks on it in eight shards, kills one, and stops it again. ARGS="-world /abs/world.toml" cooks another world.
slurm:
	@scripts/need build slurm
	scripts/with-slurm go test -tags slurm -count=1 -v -timeout 1h -run Slurm ./tools/cook $(ARGS)

# make bench ARGS="--heavy off" leaves out the heavy world.
bench:
	@scripts/need build window run
	@$(MAKE) --no-print-directory build
	bin/explorer suite --heavy auto -o out/bench $(ARGS)

# Races our hot loops against other libraries, which no program is linked with. See docs/speed.md.
baselines: bin/meshoptimizer
	@scripts/need build baselines
	go test -tags baseline -count=1 -p 1 -v -run Baseline ./internal/cook/bc ./internal/cook/simplify ./internal/cook/hierarchy ./scene/internal/nav

# Debian's is too old to partition clusters.
bin/meshoptimizer:
	micromamba create -y -q -p "$(CURDIR)/$@" -c conda-forge meshoptimizer=1.0.1

dist:
	scripts/dist

shaders:
	@scripts/need shaders
	go generate ./shaders

lint: bin/golangci-lint
	@scripts/need build window
	@unformatted=$$(gofmt -l .) && [ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted" >&2; exit 1; }
	go vet ./...
	go vet -tags headless ./...
	bin/golangci-lint run

# Kept out of go.mod: it has several hundred dependencies of its own.
bin/golangci-lint:
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

clean:
	rm -rf bin out
