package rules

import (
	"slices"
	"strings"
	"testing"
)

// machine is where a site's layer for the machine lies, from its project.
const machine = "../../etc/rules.yaml"

func (s *site) loadError() string {
	if _, err := Load(s.Config); err != nil {
		return strings.ReplaceAll(err.Error(), s.Dir, ".")
	}
	return ""
}

func trustAll(string, []byte) bool { return true }

func TestEitherExtension(t *testing.T) {
	s := newSite(t, map[string]string{ymlName(FileName): "zeroAccessPaths: [docs/a.md]", "docs/a.md": ""})
	project := s.Dir
	s.Dir += "/docs"
	s.expect(verdicts{"cat a.md": "block docs/a.md", "touch ../" + FileName: "block ~/project/" + FileName})
	s.Dir = project
	s.put(FileName, "")
	if got, want := s.loadError(), "./.pi/damage-control-rules.yml: damage-control-rules.yaml is beside it; merge the two, and keep one"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInclude(t *testing.T) {
	s := newSite(t, map[string]string{
		FileName:           "include: [../policy/team.yaml, ~/shared.yml]\nzeroAccessPaths: ['!open.db']\ndisable: [make lint]",
		"policy/team.yaml": "include: [more.yaml, ../" + FileName + "]\nzeroAccessPaths: ['*.db', conf/prod]\nask_rules: [make lint]",
		"policy/more.yaml": "disable: [git-push-force]",
		"../shared.yml":    "include: project/policy/more.yaml\nblocked_commands: [make deploy]",
	})
	s.expect(verdicts{
		"cat a.db conf/prod": "block *.db, block conf/prod", "cat open.db": "", "make lint": "", "make deploy": "block make deploy",
		"git push -f": "block git-push-force", "echo > policy/more.yaml": "block ~/project/policy/more.yaml",
	})
	s.Approved = func(project string) []string {
		return map[string][]string{s.Dir: {"disable: git-push-force"}}[project]
	}
	s.expect(verdicts{"git push -f": ""})

	set := s.load()
	before := set.Stale()
	s.put("policy/more.yaml", "")
	if before || !set.Stale() || len(set.Files()) != 4 {
		t.Errorf("Stale() = %v before and %v after an edit, with %d files", before, set.Stale(), len(set.Files()))
	}
}

func TestIncludeThatCannotBeRead(t *testing.T) {
	for name, want := range map[string]string{
		"gone.yaml":              "there is no ./.pi/gone.yaml",
		"../*.yaml":              "wildcards are not expanded",
		"../.env":                "ends in .yaml or .yml",
		"../link.yaml":           "ends in .yaml or .yml",
		"~/.config/gh/hosts.yml": "the rules allow no access to it",
		"../broken.yaml":         "./broken.yaml:1: unknown key 'zeroAccesPaths'",
	} {
		s := newSite(t, map[string]string{
			FileName: "include: ['" + name + "']", ".env": "CANARY: 1", "link.yaml": "-> .env",
			"../.config/gh/hosts.yml": "CANARY: 1", "broken.yaml": "zeroAccesPaths: [a]",
		})
		if got := s.loadError(); !strings.Contains(got, want) || strings.Contains(got, "CANARY") {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNothingLoosensTheMachinesLayer(t *testing.T) {
	const loosen = `
zeroAccessPaths: ['!ledger.csv', '!.env', '!a.key']
disable: [make deploy, git-push-force, env-files, chmod-777]
allow: [{rule: git-push-force, program: git}]`
	s := newSite(t, map[string]string{
		machine:               "include: more.yaml\nenable: [git-push-force, env-files]\nzeroAccessPaths: ['!.env.ci']\ndisable: [git-stash-drop]",
		"../../etc/more.yaml": "zeroAccessPaths: [ledger.csv]\nblocked_commands: [make deploy]",
		"../" + FileName:      loosen, FileName: loosen,
	})
	s.Trusted = trustAll
	want := verdicts{
		"cat ledger.csv": "block ledger.csv", "cat .env": "block .env", "make deploy": "block make deploy", "git push -f": "block git-push-force",
		"cat .env.ci a.key": "", "git stash drop": "", "chmod 777 a": "",
	}
	s.expect(want, "ledger.csv", ".env", "*")
	if got := s.load().Flaws(); len(got) != 12 {
		t.Errorf("want a warning for each of 12 entries without effect, got %q", got)
	}
	s.Files, s.NoDefaults = []string{s.Dir + "/" + FileName}, true
	s.expect(want)
}

func TestTheMachineKeepsCopiesAndItsOwnViewOfPrograms(t *testing.T) {
	s := newSite(t, map[string]string{machine: "enable: keep-copies", "../" + FileName: "disable: keep-copies\nprograms: [{name: acme}]"})
	set := s.load()
	if !set.Keeps() {
		t.Error("no copies are kept")
	}
	if all, untaught := set.Programs(); untaught == nil || *untaught == all {
		t.Errorf("Programs() = %v, %v", all, untaught)
	}
}

func TestCommittedScriptDoesNotSoftenTheMachinesRule(t *testing.T) {
	s := newSite(t, map[string]string{"push": "git push --force\n"})
	s.commit("push")
	s.expect(verdicts{"sh push": "ask git-push-force"})
	s.put(machine, "enable: git-push-force")
	s.expect(verdicts{"sh push": "block git-push-force"})
}

func TestEnable(t *testing.T) {
	s := newSite(t, map[string]string{"../" + FileName: "disable: [git-push-force]"})
	s.expect(verdicts{"git commit --no-verify": "", "git push -f": ""})
	s.put(FileName, "enable: [skip-hooks, git-push-force]")
	for _, command := range []string{"git commit --no-verify", "git push -f"} {
		if len(s.judge(s.load(), command)) == 0 {
			t.Errorf("%s passes, though its rule is enabled", command)
		}
	}
}

func TestAllow(t *testing.T) {
	s := newSite(t, map[string]string{FileName: `
allow:
  - {rule: git-push-force, program: git, subcommand: push origin, operands: 'preview/*'}
  - {rule: [chmod-777], program: chmod, operands: 777 sockets/*}
  - {rule: publish-package, program: sh, operands: release.sh}
  - {rule: rm-rf, program: rm, operands: cache}
  - {rule: key-files, program: base64}
blocked_commands: [git push --force origin preview/main]
`, "release.sh": "npm publish", "a.pem": "", "cache/a": "1", "src/a": "1"})
	s.expect(verdicts{"git push -f origin preview/a": "block git-push-force"})
	s.Trusted = trustAll
	s.expect(verdicts{
		"git push -f origin preview/a": "", "git -C . push --force origin preview/a preview/b": "",
		"git push -f origin preview/a main": "block git-push-force", "git push -f origin preview/$B": "block git-push-force",
		"git push -f origin preview/a; git push -f": "block git-push-force",
		"git push -f origin preview/main":           "block git push --force origin preview/main",
		"chmod 777 sockets/a":                       "", "chmod 777 sockets/../src": "block chmod-777",
		"rm -rf cache": "", "rm -rf cache src": "block rm-rf", "for d in cache src; do rm -rf $d; done": "block rm-rf",
		"sh release.sh": "", "npm publish": "ask publish-package",
		"base64 a.pem": "", "cat a.pem": "block *.pem", "base64 .env": "block .env",
	})
}

func TestTools(t *testing.T) {
	set, err := parseSet("tools:\n- mcp__prod_db__*\n- {name: WebFetch|WebSearch, action: ask}")
	if err != nil {
		t.Fatal(err)
	}
	for tool, want := range map[string]Decision{"mcp__prod_db__query": Block, "webfetch": Ask, "WebSearch": Ask, "mcp__dev_db__query": Allow} {
		got := Allow
		for _, f := range set.judgeExample(tool + ` {"a": 1}`) {
			got = f.Decision
		}
		if got != want {
			t.Errorf("%s: %s, want %s", tool, got, want)
		}
	}
}

func TestAskThatABlockOverrides(t *testing.T) {
	s := newSite(t, map[string]string{FileName: "askAccessPaths: [.env, notes.md]"})
	const want = "'.env' never asks, since '.env' (built-in) blocks it: to be asked, also put '!.env' last in zeroAccessPaths, and run `bulkhead trust`"
	if got := s.load().Flaws(); len(got) != 1 || got[0].Message != want {
		t.Errorf("got %q, want %q", got, want)
	}
	s.put(FileName, "askAccessPaths: [.env]\nzeroAccessPaths: ['!.env']")
	s.Trusted = trustAll
	s.expect(verdicts{"cat .env": "ask .env"})
	if got := s.load().Flaws(); len(got) > 0 {
		t.Errorf("after the remedy: %q", got)
	}
}

func TestGrantForOneKindOfAccess(t *testing.T) {
	s := newSite(t, map[string]string{".env": "", "go.sum": ""})
	s.expect(verdicts{"cat .env": "", "rm .env": "block .env", "echo > .env": "block .env", "echo >> go.sum": "", "rm go.sum": "block go.sum"},
		"read:.env", "read,write:go.sum")
}

func TestGrantThatLiftsNothing(t *testing.T) {
	s := newSite(t, map[string]string{
		machine: "zeroAccessPaths: [ledger.csv]", FileName: "readOnlyPaths: [vendor/]\nzeroAccessPaths: ['[ab].db']",
		"vendor/lib/a.js": "", "src/app.js": "", "../.ssh/known_hosts": "",
	})
	set := s.load()
	for _, grant := range strings.Fields(".env read:.env.local *.pem ~/.ssh/ ~/.aws/* known_hosts vendor a.js *.js vendor/new/b.js README.md [ab].db /etc/hosts") {
		if err := set.CheckGrant(grant); err != nil {
			t.Errorf("%s: %v", grant, err)
		}
	}
	for want, grants := range map[string][]string{
		"--once ID":           {"git-push-force"},
		"a grant takes":       {"env-files"},
		"no rule protects":    {"src/app.js", ".evn", "git push", "src/", ".env.example"},
		"that kind of access": {"read:vendor/", "write:README.md"},
		"machine's rules":     {"ledger.csv"},
		"protection of":       {FileName, "guard-files"},
	} {
		for grant := range slices.Values(grants) {
			if err := set.CheckGrant(grant); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want an error with %q", grant, err, want)
			}
		}
	}
}
