package paths

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestWildcard(t *testing.T) {
	tests := []struct {
		how                      Wildcard
		pattern, matches, misses string
	}{
		{0, "*.env", ".env a/b.env", "a.envy"},
		{0, "?", "a é \xff", "ab"},
		{0, "\xff", "\xff", "\xfe \uFFFD"},
		{0, ".en[[=v=]]", ".env", ".enw"},
		{0, "[[.period.]]en[[.v.]]", ".env", "xenv"},
		{0, ".en[z-av]", ".env", ".enb .enz"},
		{0, "[]a][!]][^[:digit:]]", "]xy axy", "a]y ax1"},
		{0, `[a\*`, "[a*", "a"},
		{0, "@(a)", "@(a)", "a"},
		{FoldCase, "*.P[d-f]M", "a.pem A.PEM", "a.pam"},
		{Period, "*env", "a.env", ".env"},
		{Period, "[.]env", "", ".env"},
		{Period, `\.e*`, ".env", ""},
		{Period | Pathname, "*/?", "a/b", "a/. a/b/c"},
		{Period | Extended, "!(*.txt)", "a.go", "a.txt .env"},
		{Period | Extended, "?(x)@(.env|b)", ".env xb", "x"},
		{Extended, "*.!(txt)", "a.go a.b.txt", "a.txt"},
		{Extended, "+(ab|c)d", "abd cabcd", "d ad"},
		{Extended, strings.Repeat("*(a|", 20) + strings.Repeat(")", 20) + "b", "aab", strings.Repeat("a", 40)},
		{0, strings.Repeat("*a", 40) + "b", "", strings.Repeat("a", 200)},
	}
	for _, tt := range tests {
		for _, name := range fields(tt.matches + " " + tt.misses) {
			check(t, tt.pattern+" on "+name, tt.how.Match(tt.pattern, name), slices.Contains(fields(tt.matches), name))
		}
	}
}

func TestWildcardGivesUpOnHugeInput(t *testing.T) {
	text := strings.Repeat("a", 1<<19)
	for _, pattern := range []string{"*" + text + "b", "*+(a)*+(a)b", strings.Repeat("@(", 1<<17) + strings.Repeat(")", 1<<17)} {
		check(t, pattern[:8], Extended.Match(pattern, text+text), true)
	}
}

func randomText(r *rand.Rand, most int, parts []string) string {
	var b strings.Builder
	for range 1 + r.IntN(most) {
		b.WriteString(parts[r.IntN(len(parts))])
	}
	return b.String()
}

func TestWildcardAgainstBash(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	parts := fields(`a b . - * ? \a \* [ab] [!a] [a-c] [c-a] []a] [a-] [[:alpha:]] [![:punct:]] [[=a=]-] [[.b.]]
		@(a|b.) +(a|ab) ?(b) a*(a|?) b!(a) b!(a*|b) @(+(a)|[.-])`)
	var pairs [][2]string
	var input strings.Builder
	for len(pairs) < 5000 {
		pair := [2]string{randomText(r, 4, parts), randomText(r, 4, fields("a a b b . - * ]"))}
		// Bash does not try a group that is empty or negated at the very end of what a star leaves.
		if star := strings.Index(strings.ReplaceAll(pair[0], "*(", ""), "*"); star < 0 || !strings.Contains(pair[0][star:], "(") {
			pairs = append(pairs, pair)
			fmt.Fprintln(&input, pair[0], pair[1])
		}
	}
	answers := newFixture(t).run(input.String(), "bash", "-O", "extglob", "-c",
		`while read -r pattern name; do case $name in $pattern) printf y;; *) printf n;; esac; done`)
	for i, pair := range pairs {
		check(t, pair[0]+" on "+pair[1], Extended.Match(pair[0], pair[1]), answers[i] == 'y')
	}
}
