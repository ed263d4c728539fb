package analyze_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/paths"
)

func TestLoopOverASearchOpensOnlyASmallTree(t *testing.T) {
	for files, want := range map[int]int{10: 10, 1500: 0} {
		dir := paths.Real(t.TempDir())
		for i := range files {
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), nil, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		opened := map[string]bool{}
		disk := &paths.Disk{Refuse: func(_ *paths.Disk, path string) bool {
			opened[path] = true
			return false
		}}
		fx := analyze.Bash(`for f in $(grep -rl x .); do rm "$f"; done`, analyze.Config{Dir: dir, Home: dir, Disk: disk})
		if len(opened) != want || len(fx.Gaps) > 0 {
			t.Errorf("among %d files it opened %d, want %d; gaps: %v", files, len(opened), want, fx.Gaps)
		}
	}
}
