package rules

import (
	"testing"

	"github.com/bulkhead/bulkhead/internal/places"
)

// Secret answers for these without a look at the built-in entries, unless there is a rules file.
func TestNoBuiltInEntryNamesATaskFile(t *testing.T) {
	s := newSite(t, map[string]string{FileName: "zeroAccessPaths: [package.json]"})
	set := s.load()
	for _, name := range places.TaskFiles {
		if got := set.Secret(nil, s.Dir+"/"+name); got != (name == "package.json") {
			t.Errorf("Secret(%s) = %v", name, got)
		}
	}
}
