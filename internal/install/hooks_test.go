package install

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/internal/textfile"
)

func named(name string) *agent.Agent {
	a, err := agent.Named(name, agent.All)
	if err != nil {
		panic(err)
	}
	return a
}

type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scratchSite has an awkward home, and keeps its state outside it.
func scratchSite(t *testing.T, env map[string]string) Site {
	home, stateHome := filepath.Join(t.TempDir(), `Dana's "home" $x`), t.TempDir()
	must(t, os.Mkdir(home, 0o700))
	return Site{Project: home + "/project", Binary: "/opt/bulkhead", Account: agent.Account{Home: home, Getenv: func(name string) string {
		if name == "XDG_STATE_HOME" {
			return stateHome
		}
		return strings.Replace(env[name], "~", home, 1)
	}}}
}

func read(t fataler, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// roundTrip installs twice, uninstalls twice, and returns the file as it was in between.
func roundTrip(t fataler, f HookFile) string {
	t.Helper()
	for _, want := range []bool{true, false} {
		if changed, _, err := f.Install(); changed != want || err != nil {
			t.Fatal("Install() =", changed, err)
		}
	}
	installed := read(t, f.Path)
	for _, want := range []bool{true, false} {
		if found, err := f.Uninstall(); found != want || err != nil {
			t.Fatal("Uninstall() =", found, err)
		}
	}
	return installed
}

func TestInstallFollowsTheFilesLayout(t *testing.T) {
	const entry = `{"matcher":"*","hooks":[{"type":"command","command":"/opt/bulkhead hook codex","timeout":30,"onFailure":"block"}]}`
	const flat = `{"type":"command","command":"/opt/bulkhead hook cursor || exit 2","timeout":30}`
	tests := []struct {
		agent        *agent.Agent
		before, want string
	}{
		{agent.Codex, `{"a":1}`, `{"a":1,"hooks":{"PreToolUse":[` + entry + `],"PostToolUse":[` + entry + `]}}`},
		{agent.Codex, `{"hooks":{"PreToolUse":[{"hooks":[]}]}}`, `{"hooks":{"PreToolUse":[{"hooks":[]},` + entry + `],"PostToolUse":[` + entry + `]}}`},
		{agent.Codex, `{"hooks":{"a":1},"hooks":{"b":2}}`, `{"hooks":{"a":1},"hooks":{"b":2,"PreToolUse":[` + entry + `],"PostToolUse":[` + entry + `]}}`},
		{named("kimi"), "a = 1\r\nhooks = []\r\n", strings.ReplaceAll(`a = 1
# While bulkhead is installed: hooks = []

[[hooks]]
event = "PreToolUse"
command = "/opt/bulkhead hook kimi || exit 2"
timeout = 30

[[hooks]]
event = "PostToolUse"
command = "/opt/bulkhead hook kimi || exit 2"
timeout = 30
`, "\n", "\r\n")},
		{named("cursor"), `{"a":1}`, `{"a":1,"version":1,"hooks":{"preToolUse":[` + flat + `],"postToolUse":[` + flat + `]}}`},
		{agent.Droid, textfile.BOM + "{\r\n\t\"a\": 1 // one\r\n}\r\n", textfile.BOM + strings.ReplaceAll(`{
	"a": 1, // one
	"PreToolUse": [
		{
			"matcher": "*",
			"hooks": [
				{
					"type": "command",
					"command": "/opt/bulkhead hook droid || exit 2",
					"timeout": 30
				}
			]
		}
	]
}
`, "\n", "\r\n")},
	}
	for _, tt := range tests {
		f := scratchSite(t, nil).HookFile(tt.agent, false)
		must(t, writeOwn(f.Path, []byte(tt.before)))
		if diff := cmp.Diff(tt.want, roundTrip(t, f)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", tt.before, diff)
		}
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	// Each _ stands for any white space or comment, and < and > for the events.
	jsonShapes := []string{
		`_{_}_`, `{_} // last`, `_{_"a"_:_[]_}_`, `_{_"hooks"_:_{_}_}_`, `_{_"hooks":{_">":[_]_}_,_"z":1e3_}`, `{_"<":[_]_}`,
		`{_"hooks":{_"<":_[_]_}_}`, `{_"version":1_}`, `{"hooks":{"<":[_],">":[_]},"version":1}`,
		`{_"hooks":{"<":[_{"hooks":[{"command":"theirs"}]}_]}}_`, "", " \n",
	}
	jsonGaps := []string{"", "", " ", "\n", "\r\n\t", "\n\n    ", " // c\n", "// c \r\n  ", "/* c */", "\n  /* c\n */ "}
	tomlShapes := []string{"", "_", "a = 1", "a = 1_# last", "a = 1_", "hooks = [ ]_[b]_c = 2_", "hooks = []", "[[hooks]]_event = '<'_command = 'theirs'_"}
	tomlGaps := []string{"\n", "\r\n", "\n\n", " # c\n", "\r\n# c\r\n\t"}

	must(t, flag.Set("rapid.seed", "1"))
	for _, name := range []string{"gemini", "cursor", "droid", "kimi"} { // one of each layout
		f, shapes, gaps := scratchSite(t, nil).HookFile(named(name), false), jsonShapes, jsonGaps
		if name == "kimi" {
			shapes, gaps = tomlShapes, tomlGaps
		}
		events := strings.NewReplacer("<", f.Agent.Hook.Before, ">", f.Agent.Hook.After)
		rapid.Check(t, func(t *rapid.T) {
			before := rapid.SampledFrom([]string{"", textfile.BOM}).Draw(t, "bom") + events.Replace(rapid.SampledFrom(shapes).Draw(t, "shape"))
			for strings.Contains(before, "_") {
				before = strings.Replace(before, "_", rapid.SampledFrom(gaps).Draw(t, "gap"), 1)
			}
			must(t, os.MkdirAll(filepath.Dir(f.Path), 0o700))
			must(t, os.WriteFile(f.Path, []byte(before), 0o600))
			if rapid.Bool().Draw(t, "installed otherwise before") {
				_, _, err := f.Install("--no-defaults")
				must(t, err)
			}
			roundTrip(t, f)
			if after := read(t, f.Path); after != before {
				t.Fatalf("%s: got %q, want %q", name, after, before)
			}
		})
	}
}

func TestUninstallRemovesOnlyWhatInstallMade(t *testing.T) {
	for name, tt := range map[string]struct{ configDir, existing string }{
		"no directory":       {"", "."},
		"an empty directory": {"", ".claude"},
		"a used directory":   {"", ".claude/projects"},
		"missing parents":    {"~/a/b/c", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			site := scratchSite(t, map[string]string{"CLAUDE_CONFIG_DIR": tt.configDir})
			must(t, os.MkdirAll(filepath.Join(site.Home, tt.existing), 0o700))
			before := contents(t, site.Home)
			roundTrip(t, site.HookFile(agent.ClaudeCode, false))
			if diff := cmp.Diff(before, contents(t, site.Home)); diff != "" {
				t.Errorf("(-before +after):\n%s", diff)
			}
		})
	}
}

func TestInstallKeepsALinkAndAMode(t *testing.T) {
	site := scratchSite(t, map[string]string{"CODEX_HOME": "~"})
	f, target := site.HookFile(agent.Codex, false), site.Home+"/dotfile"
	must(t, os.WriteFile(target, []byte("{}"), 0o600))
	must(t, os.Chmod(target, 0o660))
	must(t, os.Symlink("dotfile", f.Path))
	roundTrip(t, f)
	info, err := os.Stat(target)
	must(t, err)
	if link, _ := os.Readlink(f.Path); link != "dotfile" || info.Mode() != 0o660 || read(t, target) != "{}" {
		t.Errorf("link %q, mode %v, text %q", link, info.Mode(), read(t, target))
	}
}

func TestAFileThatDoesNotParseIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": `:                        "unexpected EOF",
		"{\n\"a\": 1,\n}":               "line 2: a trailing comma",
		`{} // note`:                    "comments",
		`[]`:                            "not a JSON object",
		`{"hooks": null}`:               `"hooks" is not an object`,
		`{"hooks": {"PreToolUse": {}}}`: `"PreToolUse" is not a list`,
	} {
		f := scratchSite(t, nil).HookFile(agent.ClaudeCode, false)
		must(t, writeOwn(f.Path, []byte(text)))
		if _, _, err := f.Install(); err == nil || !strings.Contains(err.Error(), want) || read(t, f.Path) != text {
			t.Errorf("%q: got error %v, want %q; it now holds %q", text, err, want, read(t, f.Path))
		}
	}
}

func TestInstallReplacesOnlyItsOwnEntries(t *testing.T) {
	const theirs = `{"command":"audit && bulkhead hook codex"},{"command":"other hook codex"}`
	f := scratchSite(t, nil).HookFile(agent.Codex, false)
	must(t, writeOwn(f.Path, []byte(`{"hooks":{"PreToolUse":[{"hooks":[{"command":"'/old place/bulkhead' hook codex"}]},`+
		`{"hooks":[{"command":"bulkhead --no-defaults hook codex"},`+theirs+`]}]}}`)))
	if installed := roundTrip(t, f); strings.Contains(installed, "old place") || strings.Contains(installed, "no-defaults") {
		t.Errorf("an old entry stayed: %s", installed)
	}
	if got, want := read(t, f.Path), `{"hooks":{"PreToolUse":[{"hooks":[`+theirs+`]}]}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheRegisteredCommandSurvivesAShell(t *testing.T) {
	site := scratchSite(t, nil)
	site.Binary = site.Home + "/`é`/guard"
	must(t, writeOwn(site.Binary, []byte("#!/bin/sh\nprintf '%s|' \"$@\"")))
	must(t, os.Chmod(site.Binary, 0o700))
	f := site.HookFile(agent.Codex, false)
	_, _, err := f.Install("--rules", "/a b/$HOME.yaml")
	must(t, err)
	found, err := f.Registrations()
	if err != nil || len(found) != 1 {
		t.Fatalf("Registrations() = %v, %v", found, err)
	}
	if out, err := exec.Command("/bin/sh", "-c", found[0].Command).Output(); string(out) != "hook|codex|--rules|/a b/$HOME.yaml|" {
		t.Errorf("%s printed %q, %v", found[0].Command, out, err)
	}
}

func TestObstacles(t *testing.T) {
	const codex = `{"hooks":{"PreToolUse":[{"hooks":[{"command":"bulkhead hook codex"}]}]}}`
	const managedHook = `"hooks":{"PreToolUse":[{"hooks":[{"command":"bulkhead hook claude-code"}]}]}`
	for _, tt := range []struct{ agent, file, text, want string }{
		{"claude-code", "settings.json", textfile.BOM + `{"disableAllHooks": false, "allowManagedHooksOnly": true}`, ""},
		{"claude-code", "settings.json", `{"disableAllHooks": true}`, "take disableAllHooks"},
		{"claude-code", "remote-settings.json", `{"allowManagedHooksOnly": true}`, "administrator to take allowManagedHooksOnly"},
		{"claude-code", "remote-settings.json", `{"allowManagedHooksOnly": true, ` + managedHook + `}`, ""},
		{"claude-code", "remote-settings.json", `{"strictPluginOnlyCustomization": ["skills", "hooks"]}`, "strictPluginOnlyCustomization"},
		{"claude-code", "remote-settings.json", `{"strictPluginOnlyCustomization": ["skills"]}`, ""},
		{"codex", "hooks.json", codex, ""},
		{"codex", "hooks.json", textfile.BOM + codex, "the byte order mark (BOM)"},
		{"codex", "config.toml", "[features]\r\nhooks = false\r\n", "features.hooks"},
		{"gemini", "settings.json", `{"hooksConfig": {"disabled": ["other"]}}`, ""},
		{"gemini", "settings.json", `{"hooksConfig": {"disabled": ["/opt/bulkhead hook gemini || exit 2"]}}`, "hooksConfig.disabled"},
		{"gemini", "settings.json", `{"hooksConfig": {"enabled": false}} // off`, "hooksConfig.enabled"},
		{"gemini", "trustedFolders.json", `{"/": "DO_NOT_TRUST"}`, "runs no hook in a folder"},
		{"gemini", "trustedFolders.json", `{"/": "TRUST_FOLDER", "/elsewhere": "DO_NOT_TRUST"}`, ""},
		{"copilot", "settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"droid", "hooks.json", `{"hooksDisabled": true}`, "hooksDisabled"},
	} {
		site, a := scratchSite(t, nil), named(tt.agent)
		must(t, writeOwn(site.UserPath(a, tt.file), []byte(tt.text)))
		if got := site.Obstacles(a); (len(got) == 0) != (tt.want == "") || !strings.Contains(fmt.Sprint(got), tt.want) {
			t.Errorf("%s: got %v, want %q", tt.text, got, tt.want)
		}
	}
}

func TestAnOlderInstallationIsUpgraded(t *testing.T) {
	f := scratchSite(t, nil).HookFile(agent.ClaudeCode, false)
	must(t, writeOwn(f.Path, []byte(`{"hooks":{"SessionStart":[  ],"PreToolUse":[{"matcher":"*","hooks":[{"command":"/opt/bulkhead hook claude-code","onFailure":"block"}]}]}}`)))
	must(t, f.state.NoteInstall(state.Install{Path: f.Path, Dir: filepath.Dir(f.Path), Empty: "event", Space: " "}))
	if found, _ := f.Registrations(); len(found) != 1 || !strings.Contains(found[0].Flaw, "not masked") {
		t.Errorf("Registrations() = %v", found)
	}
	if installed := roundTrip(t, f); !strings.Contains(installed, "PostToolUse") {
		t.Errorf("got %s", installed)
	}
	if got, want := read(t, f.Path), `{"hooks":{"SessionStart":[  ],"PreToolUse":[ ]}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInstallHidesNoHooks(t *testing.T) {
	f := scratchSite(t, nil).HookFile(agent.Droid, false)
	must(t, writeOwn(filepath.Dir(f.Path)+"/hooks/hooks.json", []byte(`{"Stop":[{"hooks":[{"command":"theirs"}]}]}`)))
	if _, _, err := f.Install(); err == nil || textfile.Exists(f.Path) {
		t.Errorf("got %v", err)
	}
}

func TestRootLeavesAUsersFilesTheirs(t *testing.T) {
	const user = 4321
	site := scratchSite(t, nil)
	site.Getenv = func(name string) string {
		return map[string]string{"HOME": site.Home, "CODEX_HOME": site.Home + "/a/b"}[name]
	}
	if os.Geteuid() != 0 || os.Chown(site.Home, user, user) != nil {
		t.Skip("only root can give files away")
	}
	_, _, hookErr := site.HookFile(agent.Codex, false).Install()
	_, extensionErr := site.Extension(agent.Pi, false).Install(site.Binary, false)
	must(t, errors.Join(hookErr, extensionErr))
	for name := range contents(t, site.Home) {
		if info, err := os.Lstat(filepath.Join(site.Home, name)); err == nil && info.Sys().(*syscall.Stat_t).Uid != user {
			t.Errorf("%s is root's", name)
		}
	}
}
