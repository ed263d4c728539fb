# A static binary starts in half the time, and a hook starts on every call.
export CGO_ENABLED := 0

.PHONY: build test test-go test-race test-agents lint lint-go clean

build:
	go build -trimpath -o bin/bulkhead ./cmd/bulkhead

test: test-go

test-go:
	go test ./...

test-race:
	CGO_ENABLED=1 go test -race -short ./...

# Drives the real Claude Code and Codex, which are large downloads.
test-agents:
	cd internal/hook/e2e && npm ci --ignore-scripts && go test -tags agents -count=1 .

lint: lint-go

# This also checks that gofmt would change nothing.
lint-go:
	golangci-lint run

clean:
	rm -rf bin dist
