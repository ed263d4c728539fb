package effect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
)

func TestShow(t *testing.T) {
	var fx effect.Effects
	fx.Hide("SHORT", "ab")
	fx.Hide("TOKEN", "hunter2")
	fx.Hide("LONG", "hunter2-extended")
	fx.Hide("WORDS", "first /a//second")
	fx.HideDerived("x hunter2", "HUNTER2\n")
	named := fx.NewHole(effect.Hole{Label: "$name"})
	for text, want := range map[string]string{
		"ab hunter2.txt":             "$SHORT $TOKEN.txt",
		"table AB":                   "table $SHORT",
		"hunter2-extended":           "$LONG",
		"/a/second":                  "$WORDS",
		"HUNTER2":                    "$TOKEN",
		named + "/" + effect.Unknown: "$name/…",
		fx.NewHole(effect.Hole{Label: "$(< " + named + ")"}): "$(< …)",
	} {
		if got := fx.Show(text); got != want {
			t.Errorf("Show(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestPiecesOfAValueAreHidden(t *testing.T) {
	cfg := analyze.Config{Env: []string{"KEY=sk-ab-cd12-longvalue", "N=zq"}}
	for text, want := range map[string]string{
		"cat $N/x":                      "$N/x",
		"cat v${N}.x":                   "v$N.x",
		"cat ${N^^} zq":                 "$N",
		"cat ${KEY:0:2}/x":              "$KEY/x",
		"IFS=-; set -- $KEY; cat $2/$3": "$KEY/$KEY",
		`IFS=- read a b c d <<< "$KEY"; cat $b/$c`:      "$KEY/$KEY",
		`read -n 4 a <<< "$KEY"; cat $a`:                "$KEY",
		"[[ $KEY =~ -(c...) ]]; cat ${BASH_REMATCH[1]}": "$KEY",
		"cat zq/$N": "zq/zq", // the call spells it out
	} {
		fx := analyze.Bash(text, cfg)
		if got := fx.Show(fx.Accesses[0].Word.Text); got != want {
			t.Errorf("the file of %q shows as %q, want %q", text, got, want)
		}
	}
}

// The corpus has no secrets in its environment, so there each of these is a hole.
func TestCopiesOfAKnownValueRevealIt(t *testing.T) {
	for text, want := range map[string]bool{
		`t=$(echo "$KEY" | rev); echo "$t"`:             true,
		`t=$(printenv KEY); echo "$t"`:                  true,
		`t=$(cat <<< "$KEY"); echo "$t"`:                true,
		`echo "$KEY" | { read t; echo "$t"; }`:          true,
		`sh -c "echo $KEY"`:                             true,
		`for n in $(compgen -e); do echo "${!n}"; done`: true,
		`for n in ${!K@}; do echo "${!n}"; done`:        true,
		`t=$(echo "$KEY" | wc -c); echo "$t"`:           false,
		`t=$(grep "$KEY" file); echo "$t"`:              false,
	} {
		commands := analyze.Bash(text, analyze.Config{Env: []string{"KEY=some-value"}}).Commands
		vars := commands[len(commands)-1].Vars
		if got := slices.ContainsFunc(vars, func(w effect.Word) bool { return w.Text == "KEY" }); got != want {
			t.Errorf("the last command of %q reveals KEY: %t, want %t", text, got, want)
		}
	}
}

func TestForceWorksOutAHoleOnce(t *testing.T) {
	var fx effect.Effects
	var hole string
	calls := 0
	hole = fx.NewHole(effect.Hole{Label: "$loop", Text: func() string {
		calls++
		return "a" + hole
	}})
	if got := fx.Show(fx.Force(hole)); got != "a$loop" || calls != 1 {
		t.Errorf("a hole that holds itself came to %q in %d calls, want a$loop in 1", got, calls)
	}
}

func TestLiveText(t *testing.T) {
	for text, want := range map[string]string{
		"ls # note":                "ls ______",
		"grep word file":           "grep ____ file",
		`echo "a $(id) b"`:         "echo ___$(id)___",
		"echo word | send":         "echo word | send",
		"cat > f <<E\na\nb\nE":     "cat > f <<E\n_\n_\nE",
		"sh -c 'echo word; id'":    "sh -c 'echo ____; id'",
		`m='a b'; echo "$m"`:       "m=_____; echo _$m_",
		`m='a b'; echo $m; run $m`: "m='a b'; echo $m; run $m",
	} {
		fx := analyze.Bash(text, analyze.Config{})
		if got := strings.ReplaceAll(fx.LiveText()[fx.Sources[0]], string(effect.Blank), "_"); got != want {
			t.Errorf("live text of %q is %q, want %q", text, got, want)
		}
	}
}

func TestOuter(t *testing.T) {
	for _, c := range []struct {
		text, want string
		exact      bool
	}{
		{"cat file", "file", true},
		{`sh -c 'sh -c "cat file"'`, "file", true},
		{`sh -c "echo \"a\"; cat file"`, "file", true},
		{`sh -c "echo \"file\"; cat file"`, `"echo \"file\"; cat file"`, false},
		{`code='cat file'; eval "$code"`, `"$code"`, false},
	} {
		fx := analyze.Bash(c.text, analyze.Config{})
		span, exact := fx.Accesses[0].Word.Place.Outer()
		if got := c.text[span.Start:span.End]; got != c.want || exact != c.exact {
			t.Errorf("in %q the file is at %q (exact: %v), want %q (%v)", c.text, got, exact, c.want, c.exact)
		}
	}
}
