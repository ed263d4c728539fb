package rules

import (
	"fmt"
	"strings"
	"testing"
)

// manyRules returns a file of 100 regexes and 100 paths.
func manyRules() string {
	var b strings.Builder
	b.WriteString("bashToolPatterns:\n")
	for _, tool := range strings.Fields("git rm aws gcloud docker kubectl npm helm make cargo") {
		for _, verb := range strings.Fields("delete destroy purge reset wipe drop prune remove clear erase") {
			fmt.Fprintf(&b, "  - pattern: '\\b%s\\s+(-\\S+\\s+)*%s\\b'\n    reason: %[1]s %[2]s loses data\n", tool, verb)
		}
	}
	for _, key := range []string{"zeroAccessPaths", "readOnlyPaths"} {
		b.WriteString(key + ":\n")
		for i := range 25 {
			fmt.Fprintf(&b, "  - '*.kind%d'\n  - ~/.tool%[1]d/\n", i)
		}
	}
	return b.String()
}

func BenchmarkLoad(b *testing.B) {
	for name, files := range map[string]map[string]string{"built-in": nil, "200 rules": {FileName: manyRules()}} {
		b.Run(name, func(b *testing.B) {
			s := newSite(b, files)
			b.ReportAllocs()
			for b.Loop() {
				s.load()
			}
		})
	}
}

func BenchmarkJudge(b *testing.B) {
	for name, files := range map[string]map[string]string{"built-in": nil, "200 rules": {FileName: manyRules()}} {
		b.Run(name, func(b *testing.B) {
			s := newSite(b, files)
			set := s.load()
			fx, disk := s.analyze(set, "git status --short && grep -n TODO src/app.js | head -20 > notes.txt")
			b.ReportAllocs()
			for b.Loop() {
				set.Judge(fx, disk, nil)
			}
		})
	}
}
