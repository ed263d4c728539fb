package parse_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/parse"
)

// printed returns node as shell text on one line, with "…" for each hole.
func printed(t *testing.T, node syntax.Node) string {
	t.Helper()
	var b strings.Builder
	if err := syntax.NewPrinter(syntax.SingleLine(true)).Print(&b, node); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), effect.Unknown, "…")
}

func TestTrees(t *testing.T) {
	tests := []struct {
		parser     func(string) parse.File
		text, want string
	}{
		{parse.Bash, "! ! a; ! time -- b; !(c)", "a; ! time -p b; ! (c)"},
		{parse.Bash, "coproc name { a; }", "coproc { a; }"},
		{parse.Bash, "let x=1>f", "let x=1 >f"},
		{parse.Bash, "a $(($b $op 2)) ${m[a.b]} ${m['k']} $((1+2))", `a $(("$b $op 2")) ${m["a.b"]} ${m["k"]} $((1 + 2))`},
		{parse.Bash, "a ${{ b }}", "a ${?+…{ b }}"},
		{parse.Zsh, "a *.go(.N) (b|c).txt d/*(D) <1-9>", "a *.go @(b|c).txt d/{,.}* [0-9]*"},
		{parse.Zsh, "noglob =a ${(U)v} ${v:t} $v[1] ${(f)\"$(b)\"}", "a ${v^^} ${v##*/} ${v[1]} $(b)"},
		{parse.Zsh, "a ${(P)v}", "a $(_=${v})…"},
		{parse.Zsh, "a ${v^^}", "a ${v^^}"},
	}
	for _, tt := range tests {
		file := tt.parser(tt.text)
		if file.Err != nil {
			t.Errorf("%q: %v", tt.text, file.Err)
		} else if diff := cmp.Diff(tt.want, printed(t, &syntax.File{Stmts: file.Stmts})); diff != "" {
			t.Errorf("%q (-want +got)\n%s", tt.text, diff)
		}
	}
}

func TestOddBytes(t *testing.T) {
	// The last is a rune of the kind that stands for a byte in the respelt text.
	file := parse.Bash("a\xff\x00b\r\U000F0041")
	if file.Err != nil {
		t.Fatal(file.Err)
	}
	if got, want := file.Stmts[0].Cmd.(*syntax.CallExpr).Args[0].Lit(), "a\xffb\r\U000F0041"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeredocs(t *testing.T) {
	tests := []struct{ text, want string }{
		{"a <<E\nE", "''"},
		{"a <<'E'\n$b \\\n\r\nE", "'$b \\\n\r\n'"},
		{"a <<-E\n\t\tb\n\tc\\\n\td\n\tE", "'b\nc\td\n'"},
		{"a <<E\n\\\" $b ` c", "\"\\\\\" $b \\` c\""},
	}
	for _, tt := range tests {
		file := parse.Bash(tt.text)
		if file.Err != nil {
			t.Fatalf("%q: %v", tt.text, file.Err)
		}
		var got string
		switch part := file.Stmts[0].Redirs[0].Hdoc.Parts[0].(type) {
		case *syntax.SglQuoted:
			got = "'" + part.Value + "'"
		default:
			got = printed(t, part)
		}
		if diff := cmp.Diff(tt.want, got); diff != "" {
			t.Errorf("%q (-want +got)\n%s", tt.text, diff)
		}
	}
}

func TestOffsets(t *testing.T) {
	const text = "a\r\xff <<-E b\\\nc # d\n\t$(e `f \\`g\\``)\n\tE\nlet <(h) # i"
	file := parse.Bash(text)
	if file.Err != nil {
		t.Fatal(file.Err)
	}
	var got []string
	for node := range syntax.Preorder(&syntax.File{Stmts: file.Stmts}) {
		if call, ok := node.(*syntax.CallExpr); ok {
			for _, w := range call.Args {
				got = append(got, text[w.Pos().Offset():w.End().Offset()])
			}
		}
	}
	for _, span := range file.Comments {
		got = append(got, text[span.Start:span.End])
	}
	want := []string{"a\r\xff", "b\\\nc", "e", "`f \\`g\\``", "f", "`g\\`", "g", "let", "<(h)", "h", "# d", "# i"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestErrors(t *testing.T) {
	type result struct {
		Stmts, Offset int
		HidesCode     bool
	}
	tests := []struct {
		parser     func(string) parse.File
		text, hint string
		want       result
	}{
		{parse.Bash, "a <<E\nb\nE\nc 'd", "quotes", result{Stmts: 1, Offset: 12}},
		{parse.Bash, "if a; then\r\nb\r\nfi\r\n", "CRLF", result{}},
		{parse.Bash, `a "${v:-$'\x24(b)'}"`, "variable", result{Offset: 10}},
		{parse.Bash, "a ${ { b; }; }", "$( )", result{Offset: 2}},
		{parse.Bash, "((a <<E\nb\nE\n) )", "space", result{}},
		{parse.Bash, "time () a", "plain", result{Offset: 5}},
		{parse.Zsh, "a *(e:'b':)", "find", result{1, 3, true}},
		{parse.Zsh, "a *(.+b)", "find", result{1, 3, true}},
		{parse.Zsh, "a ${(e)v}", "in full", result{1, 2, true}},
		{parse.Zsh, "a <<E\n${(e)v}\nE", "in full", result{1, 6, true}},
	}
	for _, tt := range tests {
		file := tt.parser(tt.text)
		if file.Err == nil {
			t.Errorf("%q: no error", tt.text)
			continue
		}
		got := result{len(file.Stmts), file.Err.Offset, file.Err.HidesCode}
		if got != tt.want || !strings.Contains(file.Err.Hint, tt.hint) {
			t.Errorf("%q: got %+v with hint %q, want %+v with %q", tt.text, got, file.Err.Hint, tt.want, tt.hint)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(open, shut string, n int) string { return strings.Repeat(open, n) + "a" + strings.Repeat(shut, n) }
	nestings := [][2]string{
		{"( ", " )"}, {"$(", ")"}, {"{ ", "; }"}, {`"${a:-`, `}"`}, {"if a; then ", "; fi"}, {"f() ", ""}, {"$((", "))"}, {"${a[", "]}"},
	}
	for _, pair := range nestings {
		for n, refused := range map[int]bool{90: false, 210: true, 50_000: true} {
			if err := parse.Bash(nest(pair[0], pair[1], n)).Err; (err != nil) != refused || refused && !err.Limit {
				t.Errorf("%d times %q: %+v", n, pair[0], err)
			}
		}
	}
	for _, link := range []string{"a|", "a&&"} {
		if err := parse.Bash(nest(link, "", 9_000)).Err; err != nil {
			t.Errorf("a chain of %q: %v", link, err)
		}
	}
	for _, text := range []string{
		nest("a|", "", 11_000), "[[ " + nest("a && ", "", 300) + " ]]", nest("$((a) | ", ")", 60), nest("a", "", 1<<20), nest("`a` ", "", 100_000),
		"a <<E\n" + nest("$(a <<E\n", "", 300), "a <<E\n" + nest("${a ", "", 20_000),
	} {
		if err := parse.Bash(text).Err; err != nil && !err.Limit || err == nil && len(text) > 1000 {
			t.Errorf("%.20q…: %+v", text, err)
		}
	}
}

func TestArithm(t *testing.T) {
	tests := []struct {
		text, want    string
		failed, limit bool
	}{
		{text: ""},
		{text: "a+1", want: "a + 1"},
		{text: "a[$(b)]", want: `a["$(b)"]`},
		{text: "1.5", failed: true},
		{text: "a[$(b)] 1.5", want: `"a[$(b)] 1.5"`, failed: true},
		{text: strings.Repeat("1+", 300) + "1", failed: true, limit: true},
		{text: strings.Repeat("(", 100_000), failed: true, limit: true},
	}
	for _, tt := range tests {
		expr, err := parse.Arithm(tt.text)
		got := ""
		if expr != nil {
			got = printed(t, &syntax.ArithmExp{X: expr})
			got = got[len("$((") : len(got)-len("))")]
		}
		bad, failed := errors.AsType[*parse.Error](err)
		if got != tt.want || failed != tt.failed || failed && bad.Limit != tt.limit {
			t.Errorf("%.20q: got %q, error %+v", tt.text, got, bad)
		}
	}
}

func BenchmarkBash(b *testing.B) {
	for name, text := range map[string]string{
		"plain":   `cd src && grep -rn "TODO" --include='*.go' . 2>/dev/null | head -20`,
		"heredoc": "git commit -m \"$(cat <<'E'\n" + strings.Repeat("A line of the message.\n", 20) + "E\n)\"",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				parse.Bash(text)
			}
		})
	}
}

func ExampleBash() {
	file := parse.Bash("((rm a) )")
	for node := range syntax.Preorder(file.Stmts[0]) {
		if call, ok := node.(*syntax.CallExpr); ok {
			fmt.Println(call.Args[0].Lit(), "at", call.Pos().Offset())
		}
	}
	// Output: rm at 2
}
