package names_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/bulkhead/bulkhead/analyze/names"
)

func TestCandidates(t *testing.T) {
	const lists = 500
	var x names.Index[int]
	for i := range lists {
		x.Add(fmt.Sprintf("first%d|shared|last%[1]d", i), '|', i)
	}
	yielded := 0
	for i := range lists {
		for _, name := range []string{fmt.Sprint("first", i), fmt.Sprint("last", i)} {
			got := slices.Collect(x.Candidates(name))
			if !slices.Contains(got, i) || !slices.IsSorted(got) {
				t.Errorf("Candidates(%q) = %v, want %d among them, in order", name, got, i)
			}
			yielded += len(got)
		}
	}
	if mean := yielded / (2 * lists); mean > 20 {
		t.Errorf("a name has %d candidates on average, want a few", mean)
	}
	if got := slices.Compact(slices.Collect(x.Candidates("shared"))); len(got) != lists {
		t.Errorf("a name in all %d lists has %d candidates", lists, len(got))
	}
}

func TestEmpty(t *testing.T) {
	var x names.Index[int]
	if got := slices.Collect(x.Candidates("")); got != nil {
		t.Errorf("an empty index yields %v", got)
	}
}
