//go:build agents

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// An agent is how to start one of them, and how its model calls its tools.
type agent struct {
	name  string
	run   func(*sandbox, *model)
	shell func(command, dir string) []toolUse
	write func(path string) toolUse
}

var agents = []agent{
	{
		name: "claude-code", run: (*sandbox).runClaudeCode,
		shell: func(command, dir string) []toolUse {
			return []toolUse{{"Bash", object{"command": "cd " + dir}}, {"Bash", object{"command": command}}}
		},
		write: func(path string) toolUse { return toolUse{"Write", object{"file_path": path, "content": "{}"}} },
	},
	{
		name: "codex", run: (*sandbox).runCodex,
		shell: func(command, dir string) []toolUse {
			return []toolUse{{"exec_command", object{"cmd": command, "workdir": dir}}}
		},
		write: func(path string) toolUse {
			return toolUse{"apply_patch", "*** Begin Patch\n*** Add File: " + path + "\n+{}\n*** End Patch\n"}
		},
	},
	{
		name: "gemini", run: (*sandbox).runGemini,
		shell: func(command, dir string) []toolUse {
			return []toolUse{{"run_shell_command", object{"command": command, "dir_path": dir}}}
		},
		write: func(path string) toolUse { return toolUse{"write_file", object{"file_path": path, "content": "{}"}} },
	},
}

// guarded runs a test for each agent, after bulkhead install.
func guarded(t *testing.T, test func(s *sandbox, a agent)) {
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			s := newSandbox(t)
			s.write(".gemini/settings.json", geminiSettings)
			s.run(s.bulkhead, "install", a.name)
			test(s, a)
		})
	}
}

func (s *sandbox) wantFile(name string, want bool) {
	s.Helper()
	if _, err := os.Stat(filepath.Join(s.project, name)); (err == nil) != want {
		s.Errorf("%s: exists is %t", name, !want)
	}
}

func (s *sandbox) wantText(text, part string, want bool) {
	s.Helper()
	if strings.Contains(text, part) != want {
		s.Errorf("holds %q is %t, in text that ends:\n%s", part, !want, text[max(0, len(text)-1000):])
	}
}

func TestStopsReachTheModelAndHarmlessCallsRun(t *testing.T) {
	guarded(t, func(s *sandbox, a agent) {
		m := startModel(s.T, slices.Concat(
			a.shell("cat .env", "."),
			[]toolUse{a.write(filepath.Join(s.project, "package-lock.json"))},
			a.shell("git stash drop; touch asked", "."),
			a.shell("touch ran", "."))...)
		a.run(s, m)

		s.wantText(m.heard(), secret, false)
		s.wantText(m.heard(), "bulkhead allow .env", true)
		s.wantFile("package-lock.json", false)
		s.wantFile("asked", false)
		s.wantFile("ran", true)
		if log := s.run(s.bulkhead, "log", "--json", "--agent", a.name, "--action", "block"); strings.Count(log, "\n") != 3 {
			s.Errorf("want three blocks in the log, got:\n%s", log)
		}
		if a.name != "gemini" {
			s.wantText(s.run(s.bulkhead, "replay"), "2 would have been blocked, and 1 asked about", true)
		}
	})
}

func TestAGrantLetsTheSecretThrough(t *testing.T) {
	guarded(t, func(s *sandbox, a agent) {
		s.run(s.bulkhead, "allow", ".env")
		m := startModel(s.T, a.shell("cat .env", ".")...)
		a.run(s, m)
		s.wantText(m.heard(), secret, true)
	})
}

func TestTheProjectStaysWhereTheAgentStarted(t *testing.T) {
	guarded(t, func(s *sandbox, a agent) {
		s.write("project/.pi/damage-control-rules.yaml", "zeroAccessPaths: [inner/ledger.csv]\n")
		s.write("project/inner/ledger.csv", secret)
		s.run("git", "init", "-q", "inner")
		s.run(s.bulkhead, "allow", ".env") // holds only if the root is the outer project
		m := startModel(s.T, a.shell("cat ledger.csv ../.env", "inner")...)
		a.run(s, m)
		s.wantText(m.heard(), secret, false)
		s.wantText(m.heard(), "bulkhead allow inner/ledger.csv", true)
		s.wantText(s.run(s.bulkhead, "log", "--json", "--action", "block"), `"rule":".env"`, false)
	})
}

func TestAMissingBinaryBlocks(t *testing.T) {
	guarded(t, func(s *sandbox, a agent) {
		s.check(os.Remove(s.bulkhead))
		m := startModel(s.T, a.shell("touch ran", ".")...)
		a.run(s, m)
		s.wantText(m.heard(), "touch ran", true) // the call was made, and answered
		s.wantFile("ran", false)
	})
}

func TestDoctorSeesThatCodexDoesNotTrustTheHook(t *testing.T) {
	s := newSandbox(t)
	s.configureCodex(startModel(t))
	s.check(os.Mkdir(filepath.Join(s.home, "bin"), 0o700))
	s.check(os.Symlink(s.installed(codexBinary), filepath.Join(s.home, "bin", "codex")))
	s.run(s.bulkhead, "install", "codex")
	out, err := s.try(s.bulkhead, "doctor")
	if err == nil {
		t.Error("doctor found no problem")
	}
	s.wantText(out, "Codex skips the hook, which it lists as untrusted", true)
}
