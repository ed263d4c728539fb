package rules

import (
	"path"
	"slices"
	"unicode"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/rules/internal/form"
	"github.com/bulkhead/bulkhead/rules/internal/pattern"
)

const (
	ownPackage = "*/bulkhead|*/bulkhead/|*/bulkhead@*"
	// unknownWord is the wildcard for a word with a hole in it.
	unknownWord = "*[" + effect.Unknown + "-" + string(unicode.MaxRune) + "]*"
)

// The rules by which the guard protects itself. They hold with no defaults too.
var (
	ownCommands = rule{
		id:     "guard-commands",
		fixed:  true,
		reason: "only the user may loosen or remove the guard",
		advice: "Tell the user what you need, and let them run this themselves.",
		forms: []form.Form{
			{Program: "bulkhead", Sub: "trust|allow|uninstall"},
			{Program: "pi", Sub: "remove|uninstall", Operands: "*bulkhead|*bulkhead[.@]*"},
			{Program: "go", Sub: "run " + ownPackage + " trust|allow|uninstall"},
		},
		match: []string{"bulkhead trust --yes", "bulkhead --cwd . allow .env", "~/go/bin/bulkhead uninstall pi --help=false", "pi remove git:example.com/ada/bulkhead@v1"},
		pass:  []string{"bulkhead check ls", "bulkhead rules", "bulkhead allow --help", "pi remove npm:themes"},
	}
	ownUnknown = rule{
		id:     "guard-unknown-command",
		ask:    true,
		fixed:  true,
		reason: "a word of it cannot be worked out, so it might loosen or remove the guard",
		advice: "Spell the command out.",
		forms: []form.Form{
			{Program: "bulkhead", Sub: unknownWord},
			{Program: "pi", Sub: "remove|uninstall", Operands: unknownWord},
			{Program: "go", Sub: "run " + ownPackage + " " + unknownWord},
		},
		match: []string{"bulkhead $ACTION", `bulkhead --cwd . "un$REST" pi`, `pi remove "$PACKAGE"`, "go run ./cmd/bulkhead $ACTION"},
		pass:  []string{`bulkhead check "$COMMAND"`, `bulkhead --cwd "$DIR" rules`, "ACTION=doctor; bulkhead $ACTION", `pi -p "$PROMPT"`},
	}
	ownInstall = rule{
		id:     "guard-install",
		ask:    true,
		fixed:  true,
		reason: "it changes which rules the guard is started with",
		advice: "Tell the user what you need, and let them run this themselves.",
		forms:  []form.Form{{Program: "bulkhead", Sub: "install", Flags: "--rules|--no-defaults"}},
		match:  []string{"bulkhead install codex --no-defaults", "bulkhead --rules /dev/null install claude-code"},
		pass:   []string{"bulkhead install", "bulkhead install gemini"},
	}
	ownUndo = rule{
		id:     "guard-undo",
		ask:    true,
		fixed:  true,
		reason: "an undo replaces files with earlier copies, and shows what they held",
		advice: "Find the call with `bulkhead undo --list`, and tell the user its ID.",
		forms: []form.Form{
			{Program: "bulkhead", Sub: "undo", Test: doesMoreThanList},
			{Program: "go", Sub: "run " + ownPackage + " undo", Unless: "--list"},
		},
		match: []string{"bulkhead undo --yes", "bulkhead --cwd . undo 12 --diff", "bulkhead undo --list=false -y", "bulkhead undo --since --list --since 1h -y"},
		pass:  []string{"bulkhead undo --list --json", "bulkhead undo --help"},
	}
	ownCopies = rule{
		id:       "guard-copies",
		category: ZeroAccess,
		fixed:    true,
		reason:   "it holds the copies that the guard keeps, of secret files too",
		advice:   "`bulkhead undo --list` shows which files are kept. Ask the user to put one back.",
	}
	ownFiles = rule{
		id:       "guard-files",
		category: ReadOnly,
		fixed:    true,
		reason:   "it is one of the guard's own files, which only the user may change",
		advice:   "Tell the user what you would change, and why.",
		match:    []string{"echo 'disable: [rm-rf]' >> " + FileName, "rm ~/" + FileName, "ln -s /tmp/other .pi"},
		pass:     []string{"cat " + FileName, "mkdir -p .pi/prompts"},
	}
	agentSettings = rule{
		id:       "guard-settings",
		category: AskAccess,
		ask:      true,
		fixed:    true,
		reason:   "an agent's settings file decides whether the guard runs",
		advice:   "Leave the guard's own entry as it is.",
	}
)

// doesMoreThanList reports whether an undo lacks --list, or could take it back with --list=false.
func doesMoreThanList(c *effect.Command) bool {
	return !c.Has("--list") || slices.ContainsFunc(c.Options, func(o effect.Option) bool { return o.Is("--list") && o.HasValue })
}

var ownRules = []*rule{&ownCommands, &ownUnknown, &ownInstall, &ownUndo, &ownCopies, &ownFiles, &agentSettings}

// ownEntries returns the entries for the guard's own files, which need not exist.
func (s *Set) ownEntries() []pathEntry {
	entries := make([]pathEntry, 0, len(s.watched)+len(s.cfg.Files)+len(s.cfg.Own)+len(s.cfg.Settings))
	add := func(r *rule, files []string) {
		for _, file := range files {
			entries = append(entries, pathEntry{rule: r, text: file, pattern: pattern.Literal(file)})
		}
	}
	if len(s.cfg.Files) > 0 {
		for _, dir := range ruleDirs(s.cfg.Dir, s.at.Home) {
			add(&ownFiles, []string{path.Join(dir, FileName), path.Join(dir, ymlName(FileName))})
		}
	}
	add(&ownFiles, s.watched)
	add(&ownFiles, s.cfg.Own)
	add(&agentSettings, s.cfg.Settings)
	return entries
}
