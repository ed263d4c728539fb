package packages

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
)

// runComposer runs a script of composer.json, named with or without run-script.
func runComposer(c *program.Call) {
	if len(c.Operands) == 0 || c.Has("--list", "--help", "-h") {
		return
	}
	if d := recipe.Read(c, recipe.In(c, c.Dir, "composer.json"), manifest.JSON); d != nil {
		runComposerScript(c, d, c.Operands[0].Text, c.Operands[1:], nil)
	}
}

// runComposerEvents runs the scripts around an install, an update or a new autoloader.
func runComposerEvents(c *program.Call) {
	if c.Is(effect.DryRun) || c.Has("--no-scripts") {
		return
	}
	if d := recipe.ReadIn(c, c.Dir, manifest.JSON, "composer.json"); d != nil {
		command := c.Sub[0]
		if command == "install" && recipe.In(c, c.Dir, "composer.lock") == "" {
			command = "update"
		}
		for _, event := range [...]string{"pre-" + command + "-cmd", "pre-autoload-dump", "post-autoload-dump", "post-" + command + "-cmd"} {
			runComposerScript(c, d, event, nil, nil)
		}
	}
}

// runComposerScript runs each line of a script with the arguments. callers are the scripts that led to it.
func runComposerScript(c *program.Call, d *recipe.Document, name string, args []effect.Word, callers []string) {
	if slices.Contains(callers, name) || !c.Spend(1+len(callers)) {
		return
	}
	for _, line := range d.Get("scripts", name).Items() {
		script := d.Script(name, line)
		first, rest, _ := strings.Cut(line.Text, " ")
		switch {
		case first == "@php" || first == "@composer":
			script.Code = line.Text[1:]
		case first == "@putenv":
			c.Env = append(c.Env, rest)
			continue
		case strings.HasPrefix(first, "@"):
			own := program.Fields(effect.Word{Text: rest, Place: d.PlaceOf(line)})
			runComposerScript(c, d, first[1:], append(own, args...), append(callers, name))
			continue
		case rest == "" && (strings.Contains(first, "::") || strings.Contains(first, `\`)):
			recipe.Unfollowed(c, first+" is a class of PHP")
			continue
		}
		switch {
		case strings.Contains(script.Code, "@no_additional_args"):
			script.Code = strings.ReplaceAll(script.Code, "@no_additional_args", "")
		case strings.Contains(script.Code, "@additional_args"):
			script.Code = strings.ReplaceAll(script.Code, "@additional_args", script.Inputs.Quote(args))
		default:
			script.Append(args)
		}
		script.Run(c)
	}
}
