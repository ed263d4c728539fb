package main

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra/doc"
)

var manualDir = flag.String("manual", "", "keep the man pages in this directory")

// TestManual writes the man pages. It is a test so that the generator is not
// linked into the binary, whose start it would slow.
func TestManual(t *testing.T) {
	dir := cmp.Or(*manualDir, t.TempDir())
	root := newRootCommand(nil)
	root.DisableAutoGenTag = true
	root.InitDefaultVersionFlag()
	if err := doc.GenManTree(root, &doc.GenManHeader{Source: "bulkhead", Manual: "bulkhead manual"}, dir); err != nil {
		t.Fatal(err)
	}
	for _, cmd := range root.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		page, err := os.ReadFile(filepath.Join(dir, "bulkhead-"+cmd.Name()+".1"))
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(page), ".SH EXAMPLE") {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
	}
}
