package rulefile

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// keysOf maps the schema's definitions to the keys that the parser takes there.
var keysOf = map[string][]string{
	"file": fileKeys, "protected": protectedKeys, "regex": patternKeys, "phrase": patternKeys, "tool": toolKeys,
	"form": formKeys, "command": commandKeys, "exemption": allowKeys, "examples": exampleKeys, "program": programKeys,
}

func spellings(keys []string) []string {
	return slices.Sorted(strings.FieldsSeq(strings.Join(keys, " ")))
}

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSchemaHasTheParsersKeys(t *testing.T) {
	type object struct{ Properties map[string]any }
	var schema struct {
		object
		Definitions map[string]object
	}
	if err := json.Unmarshal([]byte(read(t, "../../../cmd/bulkhead/schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	schema.Definitions["file"] = schema.object
	for name, keys := range keysOf {
		if diff := cmp.Diff(spellings(keys), slices.Sorted(maps.Keys(schema.Definitions[name].Properties))); diff != "" {
			t.Errorf("%s (-parser +schema):\n%s", name, diff)
		}
	}
}

func TestManualNamesEveryKey(t *testing.T) {
	manual := read(t, "../../../docs/rules.md") + read(t, "../../../docs/teams.md")
	for _, keys := range keysOf {
		for _, key := range spellings(keys) {
			if !strings.Contains(manual, "`"+key+"`") {
				t.Errorf("the manual does not name %s", key)
			}
		}
	}
}

func TestOnlyMisspeltKeysAreCorrected(t *testing.T) {
	for key, want := range map[string]string{
		"zeroAccesPaths": "zeroAccessPaths", "zero-access-paths": "zeroAccessPaths", "readonlyPath": "readOnlyPaths", "includes": "include",
		"deletePaths": "", "writePaths": "", "readPaths": "", "noAccessPaths": "", "exclude": "", "unblocked_commands": "", "rules": "", "": "",
	} {
		if got := Misspelt(key, spellings(fileKeys)); got != want {
			t.Errorf("Misspelt(%q) = %q, want %q", key, got, want)
		}
	}
}

func TestTextThatOnlyLooksLikeASlip(t *testing.T) {
	long := strings.Repeat("word ", 15) + "end"
	doc, faults := Parse([]byte("zeroAccessPaths:\n- .#*\n- docs/C#/\n- 'a.json# b'\n- My Notes/a - b.txt\n- '{a, b}'\nask_rules:\n- " + long + "\n  more"))
	var got []string
	for _, p := range doc.Paths {
		got = append(got, p.Text)
	}
	for _, p := range doc.Phrases {
		got = append(got, p.Text)
	}
	if diff := cmp.Diff([]string{".#*", "docs/C#/", "a.json# b", "My Notes/a - b.txt", "{a, b}", long + " more"}, got); diff != "" || len(faults) > 0 {
		t.Errorf("faults %v (-want +got):\n%s", faults, diff)
	}
}

// Users' trust is stored as these texts.
func TestTextsOfLooseningsStay(t *testing.T) {
	doc, _ := Parse([]byte(`
read_only_zones: ['!go.sum']
allow: [{rule: [a, b], program: git, reason: why, any: [{subcommand: push, flags: -f}, {operands: x, unless: y, under: sudo}]}]
programs: [{name: [acme, ac], options: [-o=write, -n:dry], subcommands: [{name: [rm, del], operands: delete...}]}]
`))
	want := []string{
		"readOnlyPaths: !go.sum",
		"allow: a, b for {program: 'git', subcommand: 'push', flags: '-f'} or {program: 'git', operands: 'x', unless: 'y', under: 'sudo'}",
		"programs: {name: 'acme|ac', options: '-o=write -n:dry'} ({name: 'rm|del', operands: 'delete...'})",
	}
	if diff := cmp.Diff(want, []string{doc.Paths[0].String(), doc.Allow[0].String(), doc.Programs[0].String()}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestManyFaultsAreCutShort(t *testing.T) {
	for _, entry := range []string{"- *.pem\n", "- ~\n"} {
		_, faults := Parse([]byte("zeroAccessPaths:\n" + strings.Repeat(entry, 200)))
		if len(faults) != maxFaults+1 || !strings.Contains(faults[maxFaults].Cause, "more faults") {
			t.Errorf("%q: %d faults, the last %v", entry, len(faults), faults[len(faults)-1])
		}
	}
}
