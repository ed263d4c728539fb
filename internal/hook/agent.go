package hook

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// An Agent is a coding agent that starts a hook process before each tool call.
type Agent string

// The agents, by their names on the command line.
const (
	ClaudeCode Agent = "claude-code"
	Codex      Agent = "codex"
	Gemini     Agent = "gemini"
)

// Agents lists every [Agent].
var Agents = []Agent{ClaudeCode, Codex, Gemini}

// Event returns the agent's name for the moment before a tool call.
func (a Agent) Event() string {
	if a == Gemini {
		return "BeforeTool"
	}
	return "PreToolUse"
}

// UsesZsh reports whether the agent has zsh run its commands. Claude Code and
// Codex take the user's shell, and Gemini always takes bash.
func (a Agent) UsesZsh(getenv func(string) string) bool {
	shell := getenv("SHELL")
	if a == ClaudeCode {
		shell = cmp.Or(getenv("CLAUDE_CODE_SHELL"), shell)
	}
	return a != Gemini && strings.HasPrefix(filepath.Base(shell), "zsh")
}

// startDir returns where the agent started, or "" for this process's directory.
// Only Gemini's cwd stays there: Claude Code's follows cd, and Codex's is the call's own.
func (a Agent) startDir(e *event, getenv func(string) string) string {
	switch a {
	case ClaudeCode:
		return cmp.Or(getenv("CLAUDE_PROJECT_DIR"), e.Dir)
	case Codex:
		// Codex starts its hooks in the session's directory, which may only hold projects.
		if here, err := os.Getwd(); err == nil && e.Dir != here && !inProject(here, getenv) && inProject(e.Dir, getenv) {
			return e.Dir
		}
		return ""
	}
	return e.Dir
}

func inProject(dir string, getenv func(string) string) bool {
	if filepath.IsAbs(dir) {
		for range paths.Projects(paths.Real(dir), paths.Real(getenv("HOME")), ".git", rules.FileName) {
			return true
		}
	}
	return false
}

// canAsk reports whether the agent would put a question to a person.
func (a Agent) canAsk(e *event, getenv func(string) string) bool {
	switch a {
	case ClaudeCode:
		printMode := getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli" && getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0"
		return !printMode && e.PermissionMode != "dontAsk"
	case Gemini:
		// A headless Gemini ends its run at a question, and neither the event
		// nor the environment says that it is headless. Its process does.
		parent, _ := exec.Command("ps", "-ww", "-o", "tty=", "-o", "args=", "-p", strconv.Itoa(os.Getppid())).Output()
		return !isHeadlessGemini(string(parent))
	}
	return false // Codex takes an ask for a broken hook
}

// isHeadlessGemini reads a line of ps: a terminal's name, then a command.
func isHeadlessGemini(process string) bool {
	words := strings.Fields(process)
	isGemini := slices.ContainsFunc(words, func(word string) bool {
		return strings.HasSuffix(word, "/gemini") || strings.HasSuffix(word, "/gemini.js")
	})
	has := func(flags ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			name, _, _ := strings.Cut(word, "=")
			return slices.Contains(flags, name)
		})
	}
	if !isGemini || has("--acp", "--experimental-acp") { // an editor shows the questions, and needs no terminal
		return false
	}
	noTerminal := strings.HasPrefix(words[0], "?")
	return noTerminal || has("-p", "--prompt")
}
