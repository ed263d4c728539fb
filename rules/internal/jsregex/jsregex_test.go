package jsregex

import (
	"strings"
	"testing"

	"github.com/dlclark/regexp2"
	"pgregory.net/rapid"
)

// matchAsJudged matches as a call does: only if the index finds the regex, and the text has all that it needs.
func matchAsJudged(source, text string) (bool, error) {
	re := new(Regex)
	if err := re.Parse(source); err != nil {
		return false, err
	}
	if index := NewIndex(1, func(int) *Regex { return re }); len(index.Find(index.Keyless(nil), text)) == 0 || !re.MayMatch(text, false) {
		return false, nil
	}
	_, found, err := re.Find(text, false)
	return found, err
}

func TestRegexMeansWhatJavaScriptDoes(t *testing.T) {
	tests := []struct {
		source, text string
		want         bool
	}{
		{`rm\s-r`, "rm\v-r", true},
		{`rm\s-r`, "rm\u00a0-r", true},
		{`rm[^\S]x`, "rm\ufeffx", true},
		{`rm.x`, "rm\rx", false},
		{`rm[^]x`, "rm\nx", true},
		{`rm[]`, "rm]", false},
		{`rm$`, "rm\n", false},
		{`\Arm`, "Arm", true},
		{`[[:alpha:]]`, "a]", true},
		{`a{,2}`, "a{,2}", true},
		{`\u0072\x6d\cJ`, "rm\n", true},
		{`[\w-.]+z`, "-z", true},
		{`x{1001}`, strings.Repeat("x", 1000), false},
		{`push.*--force(?!-with)`, "push --force-with-lease", false},
		{`push.*--force(?!-with)`, "é push --force", true},
		{`(?<!git )rm `, "git rm a", false},
		{`(['"])go\1`, `"go'`, false},
		{`(?<q>['"])go\k<q>`, `"go"`, true},
		{`(?i)drop table`, "DROP TABLE", true},
		{`drop table`, "DROP TABLE", false},
		{`colou?r|shade`, "color", true},
		{`(sudo )?rm`, "rm", true},
	}
	for _, test := range tests {
		if got, err := matchAsJudged(test.source, test.text); got != test.want || err != nil {
			t.Errorf("/%s/ on %q = %v, %v; want %v", test.source, test.text, got, err, test.want)
		}
	}
}

func TestBrokenRegexIsFoundWithoutCompiling(t *testing.T) {
	for _, source := range []string{`(a`, `a)`, `[a`, `a\`, `*a`, `a**`, `a++`, `\b+`, `a{2,1}`, `[z-a]`, `(?P<n>a)`, `(?<1>a)`, `a|?`, strings.Repeat("(", 5000)} {
		if err := new(Regex).Parse(source); err == nil {
			t.Errorf("/%.20s/ is accepted", source)
		}
	}
}

// The keys, the needed text and the translation must together change no answer.
func TestRegexAgreesWithBacktrackingEngine(t *testing.T) {
	join := func(t *rapid.T, label string, pieces ...string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, label), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		source := join(t, "regex", "rm", "git", "-", " ", "x", `\b`, `\s`, `\-`, ".", "[a-r]", "*", "+", "?", "{2}", "{0,1}", "|", "^", "$",
			"(rm|git)", "(?:x|)", "(?!git)", "(?<=rm)", "(rm )")
		reference, err := regexp2.Compile(source, regexp2.ECMAScript)
		if err != nil || new(Regex).Parse(source) != nil {
			return
		}
		for range 30 {
			text := join(t, "text", "rm", "git", "gi", "r", "m", "-", " ", "x")
			want, _ := reference.MatchString(text)
			if got, err := matchAsJudged(source, text); got != want || err != nil {
				t.Fatalf("/%s/ on %q = %v, %v; want %v", source, text, got, err, want)
			}
		}
	})
}
