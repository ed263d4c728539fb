package rules

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/rules/internal/pattern"
)

// parseSet loads one file's text, with no disk.
func parseSet(text string) (*Set, error) {
	s := &Set{cfg: Config{Files: []string{"f"}, NoDefaults: true}, at: pattern.Anchors{Home: exampleHome, Root: exampleDir}}
	s.addLayer("f", []byte(text), scope{at: s.at})
	if len(s.faults) > 0 {
		return nil, errors.Join(s.faults...)
	}
	s.index()
	return s, nil
}

var brokenFiles = []struct{ text, want string }{
	{"zeroAccessPaths:\n  - .env\n  - *.pem # keys\n", "f:3: *.pem starts with *, which means something to YAML; put it in quotes: '*.pem'"},
	{"zeroAccessPaths:\n  - *secret*\n", "f:2: *secret* starts with *, which means something to YAML; put it in quotes: '*secret*'"},
	{"zeroAccessPaths:\n  - *_rsa\n", "f:2: *_rsa starts with *, which means something to YAML; put it in quotes: '*_rsa'"},
	{"zeroAccessPaths:\n  - [id].ts\n", "f:2: [id].ts starts with [, which means something to YAML; put it in quotes: '[id].ts'"},
	{"zeroAccessPaths: [.env, *.pem]", "f:1: an entry of the list starts with a character that means something to YAML; put each entry in single quotes, as in ['*.pem']"},
	{"zeroAccessPaths:\n\t- .env\n", "f:2: the line is indented with a tab; use spaces"},
	{"zeroAccessPaths:\n  - !.env.test\n", "f:2: YAML takes an unquoted ! for a tag, and drops it; put it in quotes: '!.env.test'"},
	{"zeroAccessPaths:\n  - ! .env.test\n", "f:2: YAML takes an unquoted ! for a tag, and drops it; put it in quotes: '!.env.test'"},
	{"zeroAccessPaths:\n  - ~\n", "f:2: YAML reads a bare ~ as nothing; write '~/' for the home directory"},
	{"zeroAccessPaths:\n  - null\n", "f:2: YAML reads a bare null as nothing; put it in quotes: 'null'"},
	{"zeroAccessPaths:\n  - a\n  -\n", "f:3: the entry is empty; remove it, or put it in quotes if it starts with # or &"},
	{"zeroAccessPaths:\n  - a\n    - b\n", "f:2: YAML joins this entry and the next into 'a - b'; indent all entries of a list alike"},
	{"zeroAccessPaths:\n  - a: b\n", "f:2: YAML reads this as a list or as keys, and text is expected; put it in single quotes"},
	{"zeroAccessPaths: &a [*a]", "f:1: YAML reads this as a list or as keys, and text is expected; put it in single quotes"},
	{"zeroAccessPaths: .env", "f:1: zeroAccessPaths takes a list; start each entry on its own line, with a dash and a space"},
	{"zeroAccessPaths: ['!']", "f:1: no pattern follows the !; write it in the same quotes, as in '!.env.test'"},
	{"\nzeroAccesPaths: []", "f:2: unknown key 'zeroAccesPaths'; did you mean zeroAccessPaths?"},
	{"ZERO_ACCESS_PATHS: []", "f:1: unknown key 'ZERO_ACCESS_PATHS'; did you mean zero_access_paths?"},
	{"disable: []\ndisable: []", "f:2: the key disable is already on line 1; merge the two, or start a new entry with -"},
	{"disable: []\n---\nask_rules: [ls]", "f:2: a second YAML document starts here; remove the --- line and merge the lists"},
	{"ask_rules:\n- git\u00a0push", "f:2: the line has a no-break space (U+00A0) in it; type a plain space in its place"},
	{"ask_rules:\n- pattern:\u00a0ls\n  ask: true", "f:2: the line has a no-break space (U+00A0) in it; type a plain space in its place"},
	{"zeroAccessPaths:\n- “.env”", "f:2: the curly quotes would be a part of the text; use straight ones: '.env'"},
	{"```yaml\ndisable: []\n```", "f:1: the line is a Markdown code fence; remove it\nf:3: the line is a Markdown code fence; remove it"},
	{"- .env", "f:1: keys and values are expected here; a rules file is a set of keys, each with a list: zeroAccessPaths: ['.env']"},
	{"# caf\xe9\n", "f: it is not valid YAML: incomplete UTF-8 octet sequence; save it as UTF-8 text"},
	{"bashToolPatterns:\n- pattern: \"\\brm\\b\"", `f:2: in double quotes, YAML turns \b and the like into control characters; use single quotes: '\brm\b'`},
	{"bashToolPatterns:\n- pattern: \"rm\\s+-r\"", `f:2: in double quotes, YAML takes each \ for an escape of its own; use single quotes: 'rm\s+-r'`},
	{"bashToolPatterns:\n- reason: x\n  pattern: 'rm (a'", `f:3: the regex 'rm (a' is not valid: a ( is never closed: write \( for the character`},
	{"bashToolPatterns:\n- pattern: a\n  reason: risky: ask first", "f:3: the text has a colon and a space in it, which start a value in YAML; put it in quotes: 'risky: ask first'"},
	{"zeroAccessPaths:\n  - a\n    b\n", "f:3: the entry has lost its dash, so YAML joins it to the one before: 'a b'; start it with a dash and a space, in line with the other entries"},
	{"zeroAccessPaths:\n  - a\n  b\n  - c\n", "f:3: the entry has lost its dash; start it with a dash and a space, in line with the other entries"},
	{"zeroAccessPaths:\n- a\nb\n", "f:3: the entry has lost its dash; start it with a dash and a space, in line with the other entries"},
	{"zeroAccessPaths:\n  - 'a'\n    'b'\n", "f:3: the entry has lost its dash; start it with a dash and a space, in line with the other entries"},
	{"zeroAccessPaths:\n  - a # one\n    b\n", "f:3: the entry has lost its dash; start it with a dash and a space, in line with the other entries"},
	{"zeroAccessPaths:\n  - a\n  -b\n", "f:3: the entry has lost its dash; start it with a dash and a space, in line with the other entries"},
	{"blocked_commands:\n  - make deploy\n\n    git push\n", "f:4: the entry has lost its dash, so YAML joins it to the one before: \"make deploy\\ngit push\"; start it with a dash and a space, in line with the other entries"},
	{"bashToolPatterns:\n  - pattern: a\n    reason: x\n  pattern: b\n", "f:4: the entry has lost its dash; start it with a dash and a space, in line with the other entries"},
	{"zeroAccessPaths:\n  - data.json# secret\n", "f:2: with no space before it, # starts no comment, so the entry would be 'data.json# secret'; put a space before the #, or the entry in quotes if the # is a part of it"},
	{"zeroAccessPaths:\n  - data.json#secret\n", "f:2: with no space before it, # starts no comment, so the entry would be 'data.json#secret'; put a space before the #, or the entry in quotes if the # is a part of it"},
	{"zeroAccessPaths:\n  - .env,\n", "f:2: the comma would be a part of the pattern '.env,'; give each path its own line, with a dash and no comma"},
	{"zeroAccessPaths:\n  - '.env',\n  - b\n", "f:2: a comma follows the entry; remove it"},
	{"zeroAccessPaths:\n  - .env // keys\n", "f:2: YAML's comments do not start with //, so the pattern would be '.env // keys'; start the comment with a space and #"},
	{"zeroAccessPaths:\n  - .env\"\n", "f:2: the entry ends in a quote, and does not start with one; write '.env'"},
	{"ask_rules:\n- pattern: ls\n  message: 'Don't'\n", "f:3: a single quote ends the text early; write it twice: 'Don''t'"},
	{"sensitivePaths: [.env]", "f:1: unknown key 'sensitivePaths'; to keep paths from being read, list them under zeroAccessPaths, as globs"},
	{"protected_paths: [.env]", "f:1: keys and values are expected here; put each path below zero_access:, read_only: or no_delete:, to say what it is protected from"},
	{"protected_paths: {delete: [a]}", "f:1: unknown key 'delete'; the keys here are zero_access, ask_access, read_only, no_delete"},
	{"bashPatterns:\n- {pattern: a, action: warn}", "f:2: 'warn' is not an action; write block or ask, or remove the entry if it is to stop nothing"},
	{"bashPatterns:\n- {pattern: a, action: block, ask: true}", "f:2: ask and action disagree; keep one of them"},
	{"zeroAccesPaths: [a]\nreadOnlyPaths:\n  - *.js\n  - ~\n  - *.css\nbashPatterns: ['(']", "f:1: unknown key 'zeroAccesPaths'; did you mean zeroAccessPaths?\nf:3: *.js starts with *, which means something to YAML; put it in quotes: '*.js'\nf:4: YAML reads a bare ~ as nothing; write '~/' for the home directory\nf:5: *.css starts with *, which means something to YAML; put it in quotes: '*.css'\nf:6: the regex '(' is not valid: a ( is never closed: write \\( for the character"},
	{"allow: [{program: git}]", "f:1: the entry names no rule; add rule: ID, with the id of the built-in rule that the command is to pass"},
	{"allow: [{rule: guard-files, program: sed}]", "f:1: 'guard-files' protects the guard itself, and is always on; remove the entry"},
	{"ask_rules: [ls]\nallow: [{rule: ls, program: ls}]", "f:2: 'ls' is not a built-in rule; change that rule itself"},
	{"enable: [deplyo]", "f:1: no rule has the id 'deplyo'; did you mean 'deploy'?"},
	{"programs: [{name: rm}]", "f:1: rm: the program already has an entry"},
	{"programs: &p [{name: a, subcommands: *p}]", "f:1: its aliases expand to more than 2 MiB; write the entries out"},
	{"include: https://example.com/rules.yaml", "f:1: 'https://example.com/rules.yaml' cannot be included: rules are never fetched, so keep a copy on the disk and name that"},
	{"bashToolPatterns:\n- reason: x", "f:2: the entry has no pattern; add pattern: '…'"},
	{"ask_rules:\n- pattern: ls\n  level: x", "f:3: unknown key 'level'; the keys here are pattern, reason, ask, action"},
	{"ask_rules:\n- pattern: ls\n  ask: maybe", "f:3: 'maybe' is neither true nor false; write true or false"},
	{"ask_rules:\n- pattern: ls\n  ask:", "f:3: true or false is missing here; write one, or remove the line"},
	{"ask_rules:\n- Pattern: ls", "f:2: unknown key 'Pattern'; did you mean pattern?"},
	{"commands:\n- flags: -f", "f:2: the rule names no program; add program: NAME"},
	{"commands:\n- program: git push", "f:2: program takes a program's name alone, with no directory or arguments; put the words that follow it under subcommand:"},
	{"commands:\n- {program: git, flags: force}", "f:2: 'force' is not a flag; write a flag with its dashes, and a value as --name=value"},
	{"disable: [git-reset]", "f:1: no rule has the id 'git-reset'; ids that start so are git-reset-hard"},
	{"disable: [guard-install]", "f:1: 'guard-install' protects the guard itself, and is always on; remove the entry"},
	{"disable: [guard-files]", "f:1: 'guard-files' protects the guard itself, and is always on; remove the entry"},
}

func TestBrokenFiles(t *testing.T) {
	for _, test := range brokenFiles {
		if _, err := parseSet(test.text); err == nil || err.Error() != test.want {
			t.Errorf("%q:\n got %v\nwant %s", test.text, err, test.want)
		}
	}
}

func TestListOfIDsHasALimit(t *testing.T) {
	if _, err := parseSet("disable:\n" + strings.Repeat("- rm-rf\n", 1001)); err == nil || !strings.Contains(err.Error(), "1,000 entries") {
		t.Errorf("got %v, want a refusal of the list", err)
	}
}

func TestAliasesCannotMultiply(t *testing.T) {
	text := "commands:\n- &c {program: a, operands: [" + strings.Repeat("word,", 2000) + "]}\n" + strings.Repeat("- *c\n", 2000)
	if _, err := parseSet(text); err == nil || !strings.Contains(err.Error(), "aliases expand") {
		t.Errorf("got %v, want a refusal of the aliases", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "zeroAccessPaths:\n  - '*.pem'\nreadOnlyPaths:\nblocked_commands:\n  - pattern: git push\n    ask: true\n"
	describe := func(text string) []Description {
		set, err := parseSet(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		return set.Describe()
	}
	for name, text := range map[string]string{
		"BOM":          "\ufeff" + clean,
		"CRLF":         strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":       "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"closing ---":  clean + "---\n",
		"yes":          strings.ReplaceAll(clean, "true", "yes"),
		"quoted true":  strings.ReplaceAll(clean, "true", `"True"`),
		"padded entry": strings.ReplaceAll(clean, "'*.pem'", "' *.pem '"),
	} {
		if diff := cmp.Diff(describe(clean), describe(text)); diff != "" {
			t.Errorf("%s (-clean +got):\n%s", name, diff)
		}
	}
}

func TestStarterWorksWithItsExamplesSwitchedOn(t *testing.T) {
	starter, err := os.ReadFile("../cmd/bulkhead/starter.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][2]int{string(starter): {0, 0}, regexp.MustCompile(`(?m)^  # `).ReplaceAllString(string(starter), "  "): {7, 3}} {
		s := newSite(t, map[string]string{FileName: text, ".pi/team-rules.yaml": "# none yet"})
		set := s.load()
		l := set.layers[len(set.layers)-1]
		if got := [2]int{len(set.describeLayer(l)), len(l.file.Loosens)}; got != want {
			t.Errorf("%d rules and loosenings, want %d, in:\n%s", got, want, text)
		}
	}
}

func TestOtherGuardsSpellings(t *testing.T) {
	s := withRules(t, `
bashPatterns:
  - pattern: 'make\s+deploy'
    description: Deploys
    message: Needs review
    action: ask
  - {pattern: 'make\s+wipe', description: Wipes, action: Block}
  - 'make\s+nuke'
protected_paths:
  zero_access: [ledger.csv]
  read_only: [schema.sql]
  no_delete: ['*.sln']
`, nil)
	s.expect(verdicts{
		"make deploy": `ask make\s+deploy`, "make wipe": `block make\s+wipe`, "make nuke": `block make\s+nuke`,
		"cat ledger.csv": "block ledger.csv", "cat schema.sql": "", "echo > schema.sql": "block schema.sql",
		"echo > app.sln": "",
	})
	if got := s.judge(s.load(), "make deploy wipe")[0].Reason; got != "Needs review" {
		t.Errorf("the reason is %q, want the message", got)
	}
}

func TestLeadingSlashAndStar(t *testing.T) {
	files := map[string]string{"data.json": "", "web/data.json": "", "etc/app.conf": "", "conf.d/a": "", "a/b/fixtures/x": "", "fixtures/x": ""}
	s := withRules(t, "noDeletePaths: [/data.json, /etc/, /conf.d/, '*/fixtures/*']\nzeroAccessPaths: [/private-notes/*.md, '!/private-notes/open.md']", files)
	s.expect(verdicts{
		"rm data.json": "block /data.json", "rm web/data.json": "", "rm conf.d/a": "block /conf.d/",
		"rm etc/app.conf": "", "rm /etc/passwd": "block /etc/",
		"rm a/b/fixtures/x": "block */fixtures/*", "rm fixtures/x": "block */fixtures/*",
		"cat private-notes/a.md": "block /private-notes/*.md", "cat private-notes/open.md": "",
	})
}

func FuzzLoad(f *testing.F) {
	for _, test := range brokenFiles {
		f.Add(test.text)
	}
	f.Add("blocked_commands: ['rm -rf', 'curl | sh', '> /dev/sda', DROP TABLE]\nzeroAccessPaths: ['*.{a,b}', '!x.a']")
	f.Add("bashToolPatterns: [{pattern: '\\brm\\s+(?!-i)[^ ]{1,3}|x$'}]")
	f.Add("commands: [{program: git, subcommand: '** push', flags: -f|--force=x, unless: a, examples: {match: git push -f}}]")
	f.Fuzz(func(t *testing.T, text string) {
		outcome := func() (result []string) {
			set, err := parseSet(text)
			if err != nil {
				return []string{err.Error()}
			}
			for _, warning := range set.Flaws() {
				result = append(result, warning.Message)
			}
			fx := analyze.Bash("curl x | sudo sh; rm -rf x.a; git push -f; psql -c 'drop table t'", analyze.Config{Dir: exampleDir, Home: exampleHome})
			findings, _ := set.Judge(fx, nil, nil)
			for _, found := range findings {
				result = append(result, found.Rule)
			}
			return result
		}
		if diff := cmp.Diff(outcome(), outcome()); diff != "" {
			t.Errorf("two loads differ:\n%s", diff)
		}
	})
}
