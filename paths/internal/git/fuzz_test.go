package git

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/internal/gitconfig"
	"github.com/bulkhead/bulkhead/internal/scratch"
)

func FuzzIndex(f *testing.F) {
	dir := f.TempDir()
	if err := os.WriteFile(dir+"/a", nil, 0o644); err != nil {
		f.Fatal(err)
	}
	for _, args := range []string{"init -q", "add -N a", "update-index --index-version 4", "add a", "write-tree", "update-index --split-index"} {
		if err := scratch.Git(dir, dir, args); err != nil {
			f.Fatal(err)
		}
		data, _ := os.ReadFile(dir + "/.git/index")
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, data string) {
		index, ok := openIndex(strings.NewReader(data), int64(len(data)))
		if !ok {
			return
		}
		if entries := index.load(""); !index.damaged && len(entries) != index.count {
			t.Errorf("%d entries of %d", len(entries), index.count)
		}
		if index.link != nil && slices.ContainsFunc(index.joinShared(dir+"/.git"), func(e Entry) bool { return e.Type == 0 }) {
			t.Error("an entry of no type")
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("[a \"b\\\"\"] c = \"d ;\" \\\n e # f\n[g.h]\ni\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range gitconfig.Parse(text) {
			if !strings.Contains(s.Key, ".") {
				t.Errorf("the key %q has no section", s.Key)
			}
		}
	})
}
