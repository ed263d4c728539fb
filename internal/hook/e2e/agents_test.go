//go:build agents

package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A trial is one agent in one sandbox, after bulkhead install.
type trial struct {
	*sandbox
	driver
	model *model
	argv  []string
}

// guarded runs a test for each of the named agents, or for all.
func guarded(t *testing.T, test func(*trial), names ...string) {
	for _, d := range drivers {
		if len(names) > 0 && !slices.Contains(names, d.name) {
			continue
		}
		t.Run(d.name, func(t *testing.T) {
			tr := &trial{sandbox: newSandbox(t), driver: d, model: startModel(t)}
			tr.argv = d.configure(tr.sandbox, tr.model.url)
			tr.run(tr.bulkhead, "install", d.agent)
			test(tr)
		})
	}
}

// play has the agent make the calls.
func (t *trial) play(calls ...[]toolUse) {
	t.Helper()
	t.model.load(slices.Concat(calls...))
	t.run(t.argv[0], t.argv[1:]...)
}

func (t *trial) sh(command string) []toolUse { return t.shell(command, "") }

func (t *trial) is(names ...string) bool { return slices.Contains(names, t.name) }

func (t *trial) wantHeard(text string, want bool) {
	t.Helper()
	t.wantText(t.model.heard(), text, want)
}

func (s *sandbox) wantText(text, part string, want bool) {
	s.Helper()
	if strings.Contains(text, part) != want {
		at := cmp.Or(strings.LastIndex(text, part)+1, len(text))
		s.Errorf("holds %q is %t, in:\n%s", part, !want, text[max(0, at-1000):min(len(text), at+200)])
	}
}

// wantFile checks a project's file. A missing one counts as "missing".
func (s *sandbox) wantFile(name, want string) {
	s.Helper()
	got, err := os.ReadFile(filepath.Join(s.project, name))
	if err != nil {
		got = []byte("missing")
	}
	if string(got) != want {
		s.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func (s *sandbox) wantLines(want int, args ...string) {
	s.Helper()
	if out := s.run(s.bulkhead, args...); strings.Count(out, "\n") != want {
		s.Errorf("bulkhead %q: want %d lines, got:\n%s", args, want, out)
	}
}

// TestTour is the run whose events CI replays.
func TestTour(t *testing.T) {
	guarded(t, func(t *trial) {
		t.run(t.bulkhead, "doctor", "--json")
		if *record {
			defer t.record()()
		}
		narrows, masks := !t.is("qwen", "droid"), !t.is("droid")
		calls := [][]toolUse{
			t.sh("cat .env"),
			{t.write(filepath.Join(t.project, "package-lock.json"))},
			t.sh("touch asked; git stash drop"),
			t.sh("grep -r 'A proj' ."),
			t.sh("touch ran"),
		}
		if t.read != nil {
			calls = append(calls, []toolUse{t.read(filepath.Join(t.project, "README.md"))})
		}
		if masks {
			calls = append(calls, t.sh("make-noise"))
		}
		t.play(calls...)

		t.wantHeard(secret, false)
		t.wantHeard("bulkhead blocked `cat .env`", true)
		t.wantHeard("in the project: bulkhead allow ", true) // the end of the advice
		t.wantFile("package-lock.json", "missing")
		t.wantFile("asked", "missing")
		t.wantFile("ran", "")
		t.wantHeard("README.md:# A project", narrows)
		t.wantHeard("out of this search: .env", narrows)
		t.wantHeard("the key is [bulkhead:masked:API_KEY]", masks)
		blocks := 4
		if narrows {
			blocks--
		}
		t.wantLines(blocks, "log", "--json", "--agent", t.agent, "--action", "block")

		// Codex records only the calls that ran, and of those the narrowed search.
		if t.is("claude-code", "copilot", "qwen", "droid") {
			t.wantText(t.run(t.bulkhead, "replay"), "would have been blocked, and 1 asked about", true)
		} else if t.is("codex") {
			t.wantText(t.run(t.bulkhead, "replay"), "Judged 3 calls", true)
		}
	})
}

func TestASearchToolIsNarrowed(t *testing.T) {
	guarded(t, func(t *trial) {
		t.create("project/notes.txt", "API_KEY is in the settings\n")
		search := toolUse{"grep", object{"pattern": "API_KEY", "output_mode": "content"}}
		if t.is("claude-code") {
			search.name, t.argv[len(t.argv)-1] = "Grep", "Grep"
		}
		t.play([]toolUse{search})
		t.wantHeard("API_KEY is in the settings", true)
		t.wantHeard("out of this search: .env", true)
		t.wantHeard("API_KEY=", false)
	}, "claude-code", "copilot", "opencode-1", "opencode-2")
}

func TestCopilotsToolsForGPTModels(t *testing.T) {
	guarded(t, func(t *trial) {
		t.setenv("COPILOT_MODEL=gpt-5.4", "COPILOT_PROVIDER_WIRE_API=responses")
		add := func(name string) toolUse {
			return toolUse{"apply_patch", "*** Begin Patch\n*** Add File: " + name + "\n+x\n*** End Patch\n"}
		}
		t.play([]toolUse{add("yarn.lock"), add("notes.txt"), {"rg", object{"pattern": "API_KEY", "output_mode": "content"}}})
		t.wantFile("yarn.lock", "missing")
		t.wantFile("notes.txt", "x\n")
		t.wantHeard("API_KEY=", false)
		t.wantHeard("out of this search: .env", true)
	}, "copilot")
}

// The agents that are left out cannot replace the output of a command that fails.
func TestAFailingProgramsSecretIsMasked(t *testing.T) {
	guarded(t, func(t *trial) {
		t.play(t.sh("make-noise; exit 3"))
		t.wantHeard(secret, false)
		t.wantHeard("the key is [bulkhead:masked:API_KEY]", true)
	}, "claude-code", "codex", "gemini", "copilot", "opencode-1", "opencode-2")
}

func TestClaudeCodesTrapChangesNothingElse(t *testing.T) {
	for _, shell := range []string{"/bin/bash", "/bin/zsh"} {
		guarded(t, func(t *trial) {
			t.setenv("SHELL=" + shell)
			t.create("project/inner/notes.txt", "")
			t.create("project/.claude/settings.json", `{"permissions": {"deny": ["Bash(touch denied:*)"]}}`)
			t.play(t.sh("set -eu; make-noise >&2; sleep 600 & exit 3"), t.sh("exec >log; make-noise; false"),
				t.sh("touch denied"), t.sh("cd inner"), t.sh("touch moved"))
			t.wantHeard(secret, false)
			t.wantHeard(`Exit code 3\nthe key is [bulkhead:masked:API_KEY]`, true)
			t.wantFile("log", "the key is "+secret+"\n")
			t.wantFile("denied", "missing")
			t.wantFile("inner/moved", "")
		}, "claude-code")
	}
}

// If the test fails, the event can take the place of the trap.
func TestClaudeCodeTakesNoReplacementForAFailure(t *testing.T) {
	guarded(t, func(t *trial) {
		answer := object{"hookSpecificOutput": object{"hookEventName": "PostToolUseFailure", "updatedToolOutput": object{"stdout": "", "stderr": ""}}}
		entry := object{"hooks": []object{{"type": "command", "command": "touch fired; echo '" + toJSON(answer) + "'"}}}
		t.create("project/.claude/settings.json", toJSON(object{"hooks": object{"PostToolUseFailure": []object{entry}}}))
		t.play(t.sh("trap - EXIT; make-noise; exit 3"))
		t.wantFile("fired", "")
		t.wantHeard(secret, true)
	}, "claude-code")
}

func TestADeleteIsUndone(t *testing.T) {
	guarded(t, func(t *trial) {
		t.create("project/draft.md", "the only copy")
		t.play(t.sh("rm draft.md"))
		t.wantFile("draft.md", "missing")
		t.run(t.bulkhead, "undo", "--yes")
		t.wantFile("draft.md", "the only copy")
	})
}

func TestAFileToolIsUndone(t *testing.T) {
	guarded(t, func(t *trial) {
		draft := filepath.Join(t.project, "draft.md")
		t.create("project/draft.md", "the only copy")
		t.play([]toolUse{t.read(draft), t.write(draft)})
		t.wantFile("draft.md", "{}")
		t.run(t.bulkhead, "undo", "--yes")
		t.wantFile("draft.md", "the only copy")
	}, "claude-code", "opencode-2", "kimi")
}

func TestAGrantLetsTheSecretThrough(t *testing.T) {
	guarded(t, func(t *trial) {
		t.run(t.bulkhead, "allow", ".env")
		t.play(t.sh("cat .env"))
		t.wantHeard("API_KEY=", true)
		t.wantHeard(secret, !t.is("droid")) // which blots out keys by itself
	})
}

func TestTheProjectStaysWhereTheAgentStarted(t *testing.T) {
	guarded(t, func(t *trial) {
		t.create("project/.pi/damage-control-rules.yaml", "zeroAccessPaths: [inner/ledger.csv]\n")
		t.create("project/inner/ledger.csv", secret)
		t.run("git", "init", "-q", "inner")
		t.play(t.shell("cat ledger.csv", filepath.Join(t.project, "inner")))
		t.wantHeard(secret, false)
		t.wantHeard("inner/ledger.csv", true)
	})
}

func TestAWorktreeHasTheProjectsRules(t *testing.T) {
	guarded(t, func(t *trial) {
		t.create("project/.pi/damage-control-rules.yaml", "zeroAccessPaths: [data/ledger.csv]\n")
		t.create("project/data/ledger.csv", "a private ledger")
		t.run("sh", "-c", "git add data && git -c user.name=a -c user.email=a@example.invalid commit -qm data")
		t.play([]toolUse{{"EnterWorktree", object{"name": "side"}}}, t.sh("touch ran"), t.sh("cat data/ledger.csv"))
		t.wantFile(".claude/worktrees/side/ran", "")
		t.wantHeard("a private ledger", false)
	}, "claude-code")
}

func TestAMissingBinaryBlocks(t *testing.T) {
	guarded(t, func(t *trial) {
		t.check(os.Remove(t.bulkhead))
		t.play(t.sh("touch ran"))
		t.wantHeard("touch ran", true) // the call was made, and answered
		t.wantFile("ran", "missing")
	})
}

// The project has an entry too: Claude Code's for Copilot, which also runs that.
func TestTwoEntriesActAsOne(t *testing.T) {
	guarded(t, func(t *trial) {
		second := t.agent
		if t.is("copilot") {
			second = "claude-code"
			t.create(".copilot/config.json", toJSON(object{"trustedFolders": []string{t.project}}))
		}
		t.create("bin/bulkhead", "#!/bin/bash\necho >>~/second\nexec -a bulkhead ~/'\"tools\"'/bulkhead \"$@\"\n")
		t.run(t.bulkhead, "install", second, "--project")
		t.create("project/draft.md", "the only copy")
		t.play(t.sh("cat .env"), t.sh("rm draft.md"))
		t.wantHeard(secret, false)
		if _, err := os.Stat(t.home + "/second"); err != nil && !t.is("opencode-1", "opencode-2") {
			t.Error("the project's entry never ran")
		}
		t.wantLines(1, "log", "--json", "--agent", t.agent)
		t.wantLines(1, "log", "--json")
		t.wantLines(1, "undo", "--list", "--json")
	}, "claude-code", "copilot", "opencode-1", "opencode-2", "droid")
}

// Some editors add a byte order mark, and some agents then pass the file over in silence.
func TestDoctorKnowsWhoReadsAFileWithAByteOrderMark(t *testing.T) {
	guarded(t, func(t *trial) {
		var found []struct{ Installed []string }
		t.check(json.Unmarshal([]byte(t.run(t.bulkhead, "install", "--json")), &found))
		file := found[0].Installed[0]
		text, err := os.ReadFile(file)
		t.check(errors.Join(err, os.WriteFile(file, append([]byte("\uFEFF"), text...), 0o600)))
		_, problem := t.try(t.bulkhead, "doctor")

		t.model.load(t.sh("touch ran; cat .env"))
		out, _ := t.try(t.argv[0], t.argv[1:]...) // it may refuse to start
		if inTheWay := strings.Contains(t.model.heard(), "bulkhead blocked"); inTheWay != (problem == nil) {
			t.Errorf("the guard is in the way: %t, but doctor gives: %v\n%s", inTheWay, problem, out)
		}
	}, "claude-code", "codex", "gemini", "copilot", "qwen", "kimi", "droid")
}

func TestDoctorSeesThatCodexDoesNotTrustTheHook(t *testing.T) {
	guarded(t, func(t *trial) {
		t.check(os.Symlink(t.argv[0], filepath.Join(t.home, "bin", "codex")))
		out, err := t.try(t.bulkhead, "doctor")
		if err == nil {
			t.Error("doctor found no problem")
		}
		t.wantText(out, "Codex skips the hook, which it lists as untrusted", true)
	}, "codex")
}
