package rules

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/rules/internal/rulefile"
)

// manual returns the pages about rules, joined.
func manual(t *testing.T) (pages string) {
	for _, name := range []string{"rules.md", "teams.md", "built-in-rules.md"} {
		page, err := os.ReadFile("../docs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		pages += string(page)
	}
	return pages
}

func TestReferenceNamesEveryRule(t *testing.T) {
	page := manual(t)
	var names []string
	set := newSite(t, nil).load()
	set.enableAll()
	for _, d := range set.Describe() {
		names = append(names, d.ID)
	}
	for _, name := range names {
		if !strings.Contains(page, "`"+name+"`") {
			t.Errorf("the reference does not name %s", name)
		}
	}
}

func TestReferenceExamplesWork(t *testing.T) {
	page := manual(t)
	files := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page, -1)
	for _, file := range files {
		s := newSite(t, map[string]string{"../" + FileName: file[1]})
		s.NoDefaults = true
		if _, failures := s.load().Test(); len(failures) > 0 {
			t.Errorf("%s: %+v", file[1], failures)
		}
	}
	phrases := regexp.MustCompile("(?m)^\\| `([^`]+)` \\| `([^`]+)` \\| `([^`]+)` \\|$").FindAllStringSubmatch(strings.ReplaceAll(page, `\|`, "|"), -1)
	for _, row := range phrases {
		s := withRules(t, "blocked_commands: ["+rulefile.Quote(row[1])+"]", nil)
		set := s.load()
		if stopped := s.judge(set, row[2]); len(stopped) == 0 || stopped[len(stopped)-1].Rule != row[1] {
			t.Errorf("%s does not stop %s", row[1], row[2])
		}
		s.expect(verdicts{row[3]: ""})
	}
	if len(files) == 0 || len(phrases) == 0 {
		t.Errorf("found %d files and %d phrases to check", len(files), len(phrases))
	}
}
