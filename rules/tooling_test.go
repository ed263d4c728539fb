package rules

import (
	"strings"
	"testing"
)

func TestLongAndSelfMadeTooling(t *testing.T) {
	// Every line has a thousand combinations, which is far past the step budget.
	long := "a=0 b=0 c=0\nfor i in 1 2 3 4 5 6 7 8 9; do q && a=$i; q && b=$i; q && c=$i; done\n" +
		strings.Repeat("cc -o $a $b $c\n", 500)
	files := map[string]string{
		"long.sh": long, "long-untracked.sh": long, "long-leak.sh": long + "cat .env\n", ".env": "",
		"configure": `echo '$(pick) "$@"; rm "$1"' > config.status; sh config.status "$1"`,
		"quoting":   `q="'"; probe && q=; eval "echo $q"`,
		"self":      `case $(pick) in a) sh "$0" "$@" a;; b) sh "$0" "$@" b;; esac`,
		"hook":      "sh hook.sh",
	}
	s := newSite(t, files)
	s.commit("long.sh", "long-leak.sh", "configure", "quoting", "self", "hook")
	s.expect(verdicts{
		"sh long.sh":     "",
		"sh configure a": "",
		"sh quoting":     "",
		"sh self":        "",

		"sh long-untracked.sh":              "block size-limit",
		"sh long-leak.sh":                   "block .env",
		"sh long.sh; f=a; q && f=.env; <$f": "block .env",
		"sh configure .env":                 "block .env",
		"echo '$(pick)' > hook.sh; sh hook": "ask unknown-program",
	})
}

func TestForkBombs(t *testing.T) {
	newSite(t, map[string]string{
		"bomb":   `sh "$0" | sh "$0" &`,
		"daemon": `[ -z "$CHILD" ] && { CHILD=1 sh "$0" & exit; }; serve`,
	}).expect(verdicts{
		"b() { b x | b x & }; b":             "block fork-bomb",
		"b() { while :; do b & done; }; b":   "block fork-bomb",
		"b() { b $RANDOM | b $RANDOM & }; b": "block fork-bomb",
		"sh bomb":                            "block fork-bomb",

		"sh daemon": "",
		`w() { pgrep -P "$1" | while read -r p; do w "$p"; done; }; w 12`: "",
	})
}
