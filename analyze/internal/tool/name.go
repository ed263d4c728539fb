package tool

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/internal/ident"
)

// A name is the name of a tool, taken apart.
type name struct {
	given  string
	whole  string   // in lower case
	server []string // the words that name its MCP server, if it has one
	words  []string // the words that name the tool itself
}

func parseName(given string) name {
	n := name{given: given, whole: strings.ToLower(given)}
	own := given
	if i := strings.LastIndex(given, "__"); i >= 0 {
		n.server, own = ident.Words(given[:i]), given[i+len("__"):]
	}
	n.words = ident.Words(own)
	return n
}

// says reports whether the tool's own name has one of the words, also run
// together with "file", as in writefile.
func (n name) says(wanted ...string) bool {
	return slices.ContainsFunc(n.words, func(word string) bool {
		return slices.Contains(wanted, word) || slices.Contains(wanted, strings.TrimSuffix(word, "file"))
	})
}

// isShell reports whether the tool is named for a shell.
func (n name) isShell() bool {
	shells := []string{"bash", "sh", "zsh", "shell", "terminal", "monitor"}
	if n.says("fish") {
		return false
	}
	if n.says(shells...) || hasAny(n.server, shells...) {
		return true
	}
	return n.says("exec", "execute", "run", "start") && (len(n.words) == 1 && !n.servesLanguage() || n.says("command", "cmd", "process")) &&
		!n.servesDatabase() && n.program() == ""
}

// servesLanguage reports whether the tool's server is named for a language other than bash.
func (n name) servesLanguage() bool {
	l := languageIn(n.server)
	return l != nil && l != &bash
}

func (n name) servesDatabase() bool {
	l := languageIn(slices.Concat(n.server, n.words))
	return l != nil && l.isQuery
}

// runs reports whether the tool is named for running something.
func (n name) runs() bool {
	return n.says("run", "runner", "exec", "execute", "eval", "evaluate", "spawn", "start", "launch", "interpreter", "repl", "sandbox", "background") ||
		n.says("bash", "sh", "shell", "terminal")
}

// mayRun reports whether code in the tool's input could be meant to run. What
// is put to a person is not, though a task or an agent may come with a command.
func (n name) mayRun() bool { return !n.isMessage() || n.runs() || n.says("task", "agent") }

// onlyLooksAtCode reports whether the tool is named for studying what it is given.
func (n name) onlyLooksAtCode() bool {
	return !n.runs() && n.says("search", "find", "lint", "scan", "format", "validate", "check", "analyze", "explain", "review", "parse",
		"translate", "convert", "generate", "highlight", "render", "snippet", "gist")
}

// typesInTerminal reports whether the tool sends keys to a running shell.
func (n name) typesInTerminal() bool {
	terminals := []string{"tmux", "pane", "terminal", "iterm", "pty", "shell", "process"}
	return (n.says(terminals...) || hasAny(n.server, terminals...)) && n.says("send", "write", "type", "input", "interact", "run")
}

// program returns the program whose arguments a tool such as run_gcloud_command takes, or "".
func (n name) program() string {
	for _, cli := range [...]string{"git", "gh", "kubectl", "helm", "terraform", "aws", "gcloud", "az"} {
		if n.says(cli) && !n.says("exec", "pod", "ssh", "ssm", "bash", "shell") {
			return cli
		}
	}
	return ""
}

// isMessage reports whether the tool only passes words to a person or another agent.
func (n name) isMessage() bool {
	if n.isAboutFiles() || n.says("read", "view", "open", "load", "upload", "download", "attach", "attachment", "import") {
		return false
	}
	return ident.Names(n.words, "question todo task agent subagent finding comment issue plan message thought skill observation") ||
		n.says("think", "thinking", "sequentialthinking", "todowrite", "delegate", "handoff", "notify", "reply", "report", "feedback") ||
		n.says("ask") && len(n.words) == 1 || n.says("ask", "request") && n.says("user", "human") ||
		n.says("structured", "submit", "attempt", "final") && n.says("output", "result", "completion", "answer") ||
		n.says("review") && n.says("pull", "pr", "submit", "request")
}

func (n name) isAboutFiles() bool {
	return n.says("file", "files", "dir", "directory", "folder") || hasAny(n.server, "fs", "filesystem")
}

// A verb is what a tool's name says that it does to the files it is given.
type verb uint8

const (
	unsaid verb = iota
	reads
	writes
	deletes
	moves
	copies
)

func (n name) verb() verb {
	switch {
	case n.says("move", "mv", "rename"):
		return moves
	case n.says("delete", "remove", "rm", "rmdir", "unlink", "trash"):
		return deletes
	case n.says("copy", "cp"):
		return copies
	case n.says("write", "edit", "editor", "create", "patch", "append", "insert", "replace", "update", "modify", "overwrite", "save", "mkdir", "touch"):
		return writes
	case n.says("read", "view"):
		return reads
	}
	return unsaid
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
