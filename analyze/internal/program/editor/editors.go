// Package editor knows the programs that change files in place.
package editor

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/git"
	"github.com/bulkhead/bulkhead/analyze/internal/program/patch"
	"github.com/bulkhead/bulkhead/internal/rewrite"
)

// Programs change files in place.
var Programs = []program.Entry{
	{
		Names: "sed|gsed", Style: program.Abbreviated, Traits: effect.Filters, Run: runSed, Forms: &rewrite.Forms{Sets: sedSets},
		Options: `-n|--quiet|--silent -i|-I|--in-place?=text -e|--expression=text -E|-r|--regexp-extended -f|--file=read
			--line-length=text -s|--separate -z|--null-data --follow-symlinks --sandbox`,
	},
	{Names: "sd", Options: "-p|--preview:dry -f|--flags=text -n|--max-replacements=text", Operands: "prose prose read+change...", Traits: effect.Filters},
	{Names: "ed red", Options: "-p|--prompt=text", Run: runLineEditor},
	{
		Names: "ex vi vim nvim view vimdiff", Run: runLineEditor,
		Options: "-c|--cmd=text -S=read -u=read -i=text -t=text -T=text -w|-W=write -R -M",
	},
	{Names: "nano pico micro hx", Run: runEditor},
	{Names: "emacs", Options: "--eval=text -f|--funcall=text -l|--load=read", Run: runEditor},
	{
		Names: "patch|gpatch", Style: program.Abbreviated, Traits: effect.Consumes, Run: runPatch,
		Options: `-p|--strip=text -i|--input=read -d|--directory=dir -o|--output=write -r|--reject-file=text -R|--reverse
			--dry-run|-C|--check:dry -F|--fuzz=text -B|--prefix=text -z|--suffix=text -D|--ifdef=text -V|--version-control=text
			-g|--get=text -Y|--basename-prefix=text --quoting-style|--read-only|--reject-format=text`,
	},
}

func runEditor(c *program.Call) {
	for _, w := range c.Operands {
		if !strings.HasPrefix(w.Text, "+") {
			c.Edit(w)
		}
	}
}

// runLineEditor follows the commands of ed and ex that touch files or start a
// shell. With no commands to go by, the files are taken to be changed.
func runLineEditor(c *program.Call) {
	var files, commands []effect.Word
	for _, w := range c.Operands {
		if command, ok := strings.CutPrefix(w.Text, "+"); ok {
			commands = append(commands, w.With(command))
		} else if w.Text != "-" {
			files = append(files, w)
		}
	}
	commands = append(commands, c.AllValues("-c")...)
	if c.IsFed() {
		commands = append(commands, c.InputWord())
	}
	saves := len(commands) == 0 && c.Program != "view" && !c.Has("-R", "-M")
	for _, w := range commands {
		saves = editorCommands(c, w) || saves
	}
	for _, w := range files {
		c.Read(w)
		if saves {
			c.Alter(w, effect.Edit)
		}
	}
}

// editorCommands records what the commands do, and reports whether they may save the file.
func editorCommands(c *program.Call, script effect.Word) (saves bool) {
	typing := false
	for _, line := range program.SplitLines(script.Text, "\n") {
		if typing {
			typing = line != "."
			continue
		}
		for line != "" {
			var command string
			line = strings.TrimLeft(line, ": 0123456789,.$%")
			line = strings.TrimPrefix(line, "silent ")
			if shell, ok := strings.CutPrefix(line, "!"); ok {
				c.Bash(script.With(shell))
				break
			}
			command, line, _ = strings.Cut(line, "|")
			name, argument, _ := strings.Cut(strings.TrimSpace(command), " ")
			name, argument = strings.TrimSuffix(name, "!"), strings.TrimSpace(argument)
			writes := program.HasField("w W wq write x xit wa wqa xa up update sav saveas", name)
			reads := program.HasField("r read e E edit", name)
			switch shell, isShell := strings.CutPrefix(argument, "!"); {
			case isShell && (writes || reads):
				c.Bash(script.With(shell))
			case writes && argument != "":
				c.Write(script.With(argument), c.UnknownContent())
			case reads:
				c.Read(script.With(argument))
			default:
				saves = saves || writes || program.HasHole(name) || strings.Contains(command, "ZZ")
				typing = program.HasField("a i c", name)
			}
		}
	}
	return saves
}

// runPatch changes the file that it is given, or else those that the patch names.
func runPatch(c *program.Call) {
	diff, patchFile := c.InputWord(), "-"
	if file, ok := c.Value("-i"); ok {
		diff, patchFile = file.With(c.Content(file.Text)), file.Text
	}
	change := c.Read
	if !c.Has("-o") {
		change = c.Edit
		git.UndoDiffs(c, patchFile)
	}
	if len(c.Operands) > 0 {
		change(c.Operands[0])
		for _, w := range c.Operands[1:] {
			c.Read(w)
		}
		return
	}
	patch.Apply(c, diff, c.IntValue("-p", -1), change)
}
