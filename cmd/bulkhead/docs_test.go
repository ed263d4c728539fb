package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bulkhead/bulkhead/internal/demo"
)

// TestDocs runs the commands of each console block in the README and docs, in
// a fresh copy of the demo project, and compares what they print.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	consoleBlock := regexp.MustCompile("(?ms)^```console\n.*?^```$")
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			shown, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			actual := consoleBlock.ReplaceAllStringFunc(string(shown), func(block string) string { return rerun(t, block) })
			if *update {
				if err := os.WriteFile(page, []byte(actual), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(shown), actual); diff != "" {
				t.Errorf("the output differs; -update rewrites it (-shown +actual):\n%s", diff)
			}
		})
	}
}

// rerun returns the block with the real output under each line that starts with "$ ".
func rerun(t *testing.T, block string) string {
	home, project := demo.New(t)
	transcript := "```console\n"
	for line := range strings.Lines(block) {
		command, ok := strings.CutPrefix(line, "$ ")
		if !ok {
			continue
		}
		shell := exec.Command("bash", "-c", command)
		shell.Dir, shell.Env = project, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		out, err := shell.CombinedOutput()
		if shell.ProcessState == nil { // a stop's exit code is no failure
			t.Fatal(err)
		}
		transcript += line + strings.ReplaceAll(string(out), home, "/home/user")
	}
	return transcript + "```"
}
