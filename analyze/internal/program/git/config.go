package git

import (
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/paths"
)

// runSettings applies the global options that move git or make it run commands.
func runSettings(c *program.Call) {
	if tree, ok := c.Value("--work-tree"); ok && !pathname.Within(c.Dir, c.Realpath(tree.Text)) {
		c.Chdir(tree)
	}
	noteSkippedHooks(c)
	for setting := range c.Values("--config") {
		key, value, _ := strings.Cut(setting.Text, "=")
		if strings.EqualFold(key, "include.path") {
			c.Read(setting.With(value))
		}
		runSetting(c, key, setting.With(value))
	}
	for i := 0; c.Exports("GIT_CONFIG_KEY_" + strconv.Itoa(i)); i++ {
		n := strconv.Itoa(i)
		runSetting(c, c.Exported("GIT_CONFIG_KEY_"+n), c.Words[0].With(c.Exported("GIT_CONFIG_VALUE_"+n)))
	}
}

// runSetting runs the value of a setting that holds a command for git to start.
func runSetting(c *program.Call, key string, value effect.Word) {
	const commands = "pager editor sshcommand fsmonitor external textconv command cmd clean smudge process driver program"
	key = strings.ToLower(key)
	if key == "core.hookspath" {
		setHooksPath(c, value.Text)
	}
	if program.HasHole(value.Text) {
		return
	}
	if program.HasField(commands, key[strings.LastIndexByte(key, '.')+1:]) || strings.HasPrefix(key, "pager.") {
		c.RunHelper(value)
	}
}

// runAlias runs what a subcommand with no entry stands for.
func runAlias(c *program.Call) {
	if len(c.Operands) == 0 {
		return
	}
	name, args := c.Operands[0], c.Operands[1:]
	expansion := settingOf(c, "alias."+name.Text)
	if code, isShell := strings.CutPrefix(expansion, "!"); isShell {
		c.Dir = gitRoot(c)
		c.BashWith(name.With(code), args)
		return
	}
	if expansion == "" || strings.HasPrefix(expansion+" ", name.Text+" ") {
		c.ReadIfPaths(args)
		return
	}
	line := []string{"git"}
	for setting := range c.Values("--config") {
		line = append(line, "-c", shellwords.Quote(setting.Text))
	}
	c.BashWith(name.With(strings.Join(append(line, expansion), " ")), args)
}

// settingOf returns the value that git has for a key, from -c or else from its files.
func settingOf(c *program.Call, key string) (value string) {
	value, _ = c.View.GitConfig(c.Dir, key, c.Content)
	for setting := range c.Values("--config") {
		if name, given, _ := strings.Cut(setting.Text, "="); strings.EqualFold(name, key) {
			value = given
		}
	}
	return value
}

// Git's spellings of a setting that is on, and of one that is off.
const (
	settingOn  = "true yes on 1"
	settingOff = "false no off 0"
)

func isSet(c *program.Call, key, spellings string) bool {
	return program.HasField(spellings, strings.ToLower(settingOf(c, key)))
}

func runConfig(c *program.Call) {
	words := c.Operands
	changes := c.Has("--unset", "--unset-all", "--remove-section", "--rename-section", "--edit")
	if len(words) > 0 && !strings.Contains(words[0].Text, ".") {
		changes = changes || program.HasField("unset edit remove-section rename-section", words[0].Text)
		words = words[1:]
	}
	sets := len(words) > 1 && !changes && !c.Has("--get", "--get-all", "--get-regexp", "--get-urlmatch")
	if file, ok := c.Value("--file"); ok && (sets || changes) {
		c.Apply(program.RoleChange, file)
	} else if ok {
		c.Apply(program.RoleRead, file)
	}
	if !sets {
		return
	}
	// Like a trap, a setting that git will run counts where it is set.
	runSetting(c, words[0].Text, words[1])
	if name, ok := strings.CutPrefix(words[0].Text, "alias."); ok {
		value := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(words[1].Text)
		file := c.Home + "/.gitconfig"
		if r := c.View.Git(c.Dir); r != nil {
			file = r.GitDir() + "/config"
		}
		c.Change(c.Resolve(file, true), func(v paths.View, path string) paths.View {
			return v.Append(path, "\n[alias]\n"+name+` = "`+value+"\"\n")
		})
	}
}
