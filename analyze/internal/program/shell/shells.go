// Package shell knows shells, and the options of their builtins.
package shell

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// ShellPrograms run shell code.
var ShellPrograms = []program.Entry{
	{
		Names: "sh bash* dash ash zsh ksh* mksh rbash", PassesStatus: true, Style: program.Ordered | program.Plus, Run: runShell,
		Options: "-c -s -n -o=text -O=text --rcfile|--init-file=read --emulate=text",
	},
	{Names: "nu elvish xonsh", Style: program.Ordered, Options: "-c|--commands=text", Run: runForeignShell},
	{Names: "csh tcsh", Style: program.Ordered, Options: "-c=text -n:dry", Run: runForeignShell},
	{
		Names: "fish", Style: program.Ordered, Operands: "text...", Run: runFish,
		Options: "-c|--command=text -C|--init-command=text -n|--no-execute:dry -d|--debug=text -o|--debug-output=write -f|--features=text " +
			"-p|--profile=write --profile-startup=write",
	},
	{Names: "pwsh|powershell", Style: program.Bare, Run: runPowerShell},
}

func runShell(c *program.Call) {
	args := c.Operands
	if len(args) > 0 && args[0].Text == "-" {
		args = args[1:]
	}
	c.ShellOptions = shellOptions(c)
	switch {
	case c.Has("-n") || slices.Contains(c.ShellOptions, "noexec"):
		if len(args) > 0 && !c.Has("-c") {
			c.Read(args[0])
		}
	case c.Has("-c"):
		if len(args) > 0 {
			c.Bash(args[0], args[1:]...)
		}
	case len(args) > 0 && !c.Has("-s"):
		c.BashFile(args[0], args[1:]...)
	default:
		c.BashInput(slices.Concat(c.Words[:1], args)...)
	}
}

func shellOptions(c *program.Call) (names []string) {
	for _, o := range c.Options {
		switch long, isLong := strings.CutPrefix(o.Name, "--"); {
		case o.Is("-o"), o.Is("-O"):
			names = append(names, o.Value.Text)
		case isLong && c.Program == "zsh":
			names = append(names, long)
		case !isLong && OptionName(rune(o.Name[1])) != "":
			names = append(names, OptionName(rune(o.Name[1])))
		}
	}
	return names
}

// OptionName returns the option that a letter of set, or of a new shell, stands for, if the analysis follows it.
func OptionName(letter rune) string {
	switch letter {
	case 'a':
		return "allexport"
	case 'e':
		return "errexit"
	case 'f':
		return "noglob"
	case 'x':
		return "xtrace"
	case 'C':
		return "noclobber"
	}
	return ""
}

// runForeignShell follows the code of a shell with another syntax as far as it
// reads like bash, which simple commands do.
func runForeignShell(c *program.Call) {
	if c.Is(effect.DryRun) {
		return
	}
	code := c.AllValues("-c")
	switch {
	case c.Has("-c"):
	case len(c.Operands) > 0:
		c.Read(c.Operands[0])
	case c.Stdin != "":
		code = append(code, c.InputWord())
	}
	for _, w := range code {
		if !c.TryBash(w) {
			c.Gap(effect.UnknownCode, w, "the code is in "+c.Name+"'s own syntax")
		}
	}
}

// runPowerShell is a gap for code that is typed. A script is opened no more than a binary is.
func runPowerShell(c *program.Call) {
	c.ReadIfPaths(c.Operands)
	isScript := func(w effect.Word) bool { return strings.HasSuffix(w.Text, ".ps1") }
	isCode := func(w effect.Word) bool { return !strings.HasPrefix(w.Text, "-") }
	if !slices.ContainsFunc(c.Operands, isScript) && (c.Stdin != "" || slices.ContainsFunc(c.Operands, isCode)) {
		c.Gap(effect.UnknownCode, program.Join(c.Words), "the code is in PowerShell's own syntax")
	}
}
