package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

func (b *bench) memory() ([]figure, error) {
	huge, err := b.huge()
	if err != nil {
		return nil, err
	}
	const usual, inSweep = 15 << 20, 30 << 20
	var figures []figure
	for _, hook := range []struct {
		name string
		process
		limit int
	}{
		{"hook, 200 rules", b.hookCall(b.small, "git status --short && cat README.md", "--rules", b.rules), usual},
		{"hook, " + b.long.name, b.hookCall(b.small, b.long.commands[0]), usual},
		{"hook, a search of 200,000 files", b.hookCall(huge, sweeping[0].command), inSweep},
		{"hook, a copy of 200,000 files", b.hookCall(huge, "cp -r packages /tmp/packages"), inSweep},
	} {
		peak, err := b.peakOf(hook.process, strings.NewReader(hook.stdin))
		if err != nil {
			return nil, err
		}
		figures = append(figures, sized(hook.name, peak, "limit", hook.limit, 1))
	}

	const flat = 1.15 // what the garbage collector's timing alone can add
	early, errEarly := b.serve(100_000)
	late, errLate := b.serve(1_000_000)
	return append(figures,
		sized("`serve`, a million calls", late, "limit", 30<<20, 1),
		sized("`serve`, a million calls", late, "a tenth as many", early, flat),
	), errors.Join(errEarly, errLate)
}

// reading are usual commands that keep no copy and start no git, so that a million take under a minute.
var reading = []string{
	"git status --short", "cat README.md | head -20", "sed -n 1,60p src/app.js", "cd src && ls -la",
	"npm test 2>&1 | tail -30", `for f in src/*.js; do wc -l "$f"; done`, "python3 -c 'print(open(\"data.json\").read())'",
}

// serve returns the engine's peak memory over so many calls. No two are the
// same, and each turn of a hundred starts with one that is stopped.
func (b *bench) serve(calls int) (int, error) {
	engine := process{in: b.small, argv: []string{b.guard, "serve"}}
	request := func(i int) string {
		command, env := reading[i%len(reading)], []string(nil)
		if i%100 == 0 {
			command, env = "cat .env", b.small.Env
		}
		return jsonLine(map[string]any{
			"version": 1, "op": "call", "mode": "continue", "cwd": b.small.Project, "env": env, "turn": i / 100,
			"tool": "bash", "input": map[string]string{"command": fmt.Sprintf("# call %d\n%s", i, command)},
		})
	}
	engine.stdin = request(0)
	if out, _, err := b.run(engine); err != nil || !strings.Contains(out, `"decision":"block"`) {
		return 0, errors.Join(err, fmt.Errorf("the engine does not block cat .env: %s", out))
	}

	requests, pipe := io.Pipe()
	defer requests.Close()
	go func() {
		w := bufio.NewWriter(pipe)
		for i := range calls {
			_, _ = w.WriteString(request(i)) // an error stays until Flush
		}
		pipe.CloseWithError(w.Flush())
	}()
	return b.peakOf(engine, requests)
}

// peakOf returns the most memory that the process holds, in bytes.
func (b *bench) peakOf(p process, stdin io.Reader) (int, error) {
	p.argv = append([]string{b.peak}, p.argv...)
	cmd := p.command()
	cmd.Stdin = stdin
	out, err := cmd.Output()
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(string(out)))
}
