package program

import (
	"strings"
	"testing"
)

// The declarations are strings, so the compiler cannot see a slip in them.
func TestEntriesAreWellFormed(t *testing.T) {
	var all []Program
	for p := range All {
		all = append(all, *p)
	}
	checkEntries(t, "", all)
}

func TestEveryNameIsFound(t *testing.T) {
	for p := range All {
		for name := range strings.FieldsSeq(p.Names) {
			if name = strings.Replace(name, "*", "3.12", 1); Lookup(name) != p {
				t.Errorf("Lookup(%q) is not the entry of %q", name, p.Names)
			}
		}
	}
}

func checkEntries(t *testing.T, parent string, entries []Program) {
	t.Helper()
	seen := make(map[string]bool)
	for _, p := range entries {
		names := strings.Fields(strings.ReplaceAll(p.Names, "|", " "))
		where := strings.TrimSpace(parent + " " + names[0])
		for _, name := range names {
			if seen[name] {
				t.Errorf("%s: %s has two entries", where, name)
			}
			seen[name] = true
		}
		checkRoles(t, where, p.Operands)
		for option := range strings.FieldsSeq(p.Options) {
			spec := parseOptionSpec(option)
			for spelling := range strings.SplitSeq(spec.spellings, "|") {
				if !strings.HasPrefix(spelling, "-") {
					t.Errorf("%s: %q in %s is no option", where, spelling, option)
				}
			}
			checkRoles(t, where, spec.values)
			if !hasField("dry tree end", spec.mark) {
				checkRoles(t, where, spec.mark)
			}
		}
		checkEntries(t, where, p.Subs)
	}
}

func checkRoles(t *testing.T, where, roles string) {
	t.Helper()
	for name := range strings.FieldsSeq(strings.ReplaceAll(roles, ",", " ")) {
		if parseRole(strings.TrimSuffix(name, "...")) == 0 {
			t.Errorf("%s: %q is no role", where, name)
		}
	}
}
