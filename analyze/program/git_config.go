package program

import (
	"strings"

	"github.com/bulkhead/bulkhead/paths"
)

// gitSettings applies the global options that move git or make it run commands.
func gitSettings(c *Call) {
	if tree, ok := c.Value("--work-tree"); ok && !paths.Within(c.Dir, c.realpath(tree.Text)) {
		c.chdir(tree)
	}
	for setting := range c.Values("--config") {
		key, value, _ := strings.Cut(setting.Text, "=")
		if strings.EqualFold(key, "include.path") {
			c.Read(setting.With(value))
		}
		c.runSetting(key, setting.With(value))
	}
}

// runSetting runs the value of a setting that holds a command for git to start.
func (c *Call) runSetting(key string, value Word) {
	const commands = "pager editor sshcommand fsmonitor external textconv command cmd clean smudge process driver program"
	if hasHole(value.Text) {
		return
	}
	key = strings.ToLower(key)
	if hasField(commands, key[strings.LastIndexByte(key, '.')+1:]) || strings.HasPrefix(key, "pager.") {
		c.hook(value)
	}
}

// gitAlias runs what a subcommand with no entry stands for.
func gitAlias(c *Call) {
	if len(c.Operands) == 0 {
		return
	}
	name, args := c.Operands[0], c.Operands[1:]
	expansion := c.findAlias(name.Text)
	if code, isShell := strings.CutPrefix(expansion, "!"); isShell {
		c.Dir = c.gitRoot()
		c.bashWith(name.With(code), args)
		return
	}
	if expansion == "" || strings.HasPrefix(expansion+" ", name.Text+" ") {
		c.guessAll(args)
		return
	}
	line := []string{"git"}
	for setting := range c.Values("--config") {
		line = append(line, "-c", Quote(setting.Text))
	}
	c.bashWith(name.With(strings.Join(append(line, expansion), " ")), args)
}

func (c *Call) findAlias(name string) (expansion string) {
	for _, file := range [...]string{c.Home + "/.config/git/config", c.Home + "/.gitconfig", c.gitRoot() + "/.git/config"} {
		if value, ok := aliasIn(c.Text(file), name); ok {
			expansion = value
		}
	}
	for setting := range c.Values("--config") {
		if key, value, _ := strings.Cut(setting.Text, "="); strings.EqualFold(key, "alias."+name) {
			expansion = value
		}
	}
	return expansion
}

// aliasIn returns the last definition of an alias in the text of a configuration file.
func aliasIn(config, name string) (value string, found bool) {
	inAliases := false
	for line := range strings.Lines(strings.ReplaceAll(config, "\\\n", "")) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			inAliases = strings.EqualFold(header, "alias")
		}
		if key, text, ok := strings.Cut(line, "="); ok && inAliases && strings.EqualFold(strings.TrimSpace(key), name) {
			value, found = strings.TrimSpace(text), true
		}
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `"`, "").Replace(value), found
}

func gitConfig(c *Call) {
	words := c.Operands
	changes := c.Has("--unset", "--unset-all", "--remove-section", "--rename-section", "--edit")
	if len(words) > 0 && !strings.Contains(words[0].Text, ".") {
		changes = changes || hasField("unset edit remove-section rename-section", words[0].Text)
		words = words[1:]
	}
	sets := len(words) > 1 && !changes && !c.Has("--get", "--get-all", "--get-regexp", "--get-urlmatch")
	if file, ok := c.Value("--file"); ok && (sets || changes) {
		c.apply(roleChange, file)
	} else if ok {
		c.apply(roleRead, file)
	}
	if !sets {
		return
	}
	// Like a trap, a setting that git will run counts where it is set.
	c.runSetting(words[0].Text, words[1])
	if name, ok := strings.CutPrefix(words[0].Text, "alias."); ok {
		value := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(words[1].Text)
		c.Change(c.Resolve(c.gitRoot()+"/.git/config", true), func(v paths.View, path string) paths.View {
			return v.Append(path, "\n[alias]\n"+name+" = "+value+"\n")
		})
	}
}
