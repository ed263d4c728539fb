// Package tool works out the effects of a call to any of an agent's tools: its
// shell, its file, search and patch tools, and tools that it knows only by name.
package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/program/patch"
	"github.com/bulkhead/bulkhead/internal/jsonvalue"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/paths"
)

// Config is the world that a tool would run in.
type Config struct {
	Dir, Home string
	Disk      *paths.Disk

	// Shell analyses bash text that the agent's shell would run in dir. Helper
	// analyses a program that the tool itself would start, such as rg.
	Shell, Helper func(text, dir string) *effect.Effects
}

// A call is one analysis under way.
type call struct {
	effect.Tool
	Effects *effect.Effects
	cfg     Config
	name    name
	input   map[string]any
	lookUps int // how many names were looked for on the disk
}

// Analyze returns the effects of calling the named tool with the JSON input.
// It fails if the input is not of the shape that a known tool takes.
func Analyze(toolName string, input json.RawMessage, cfg Config) (*effect.Effects, error) {
	c := &call{Tool: effect.Tool{Name: toolName, Dir: cfg.Dir}, Effects: &draft.New("", "", "").Effects, cfg: cfg, name: parseName(toolName)}
	var value any
	if len(input) > 0 {
		var err error
		if value, err = jsonvalue.Decode(input); err != nil {
			return nil, fmt.Errorf("the input of the %s tool is not JSON: %w", toolName, err)
		}
	}
	if text, ok := value.(string); ok && strings.HasPrefix(text, "{") {
		if object, err := jsonvalue.Decode([]byte(text)); err == nil { // Cursor and Copilot can send an object as a string
			value = object
		}
	}
	var isObject bool
	c.input, isObject = value.(map[string]any)
	if !isObject {
		c.input = map[string]any{"input": value} // Codex sends a patch as a bare string
	}
	if err := c.run(); err != nil {
		return nil, fmt.Errorf("the input of the %s tool %w", toolName, err)
	}
	c.Effects.Tool = c.Tool
	if c.Command == "" {
		c.Effects.Input = input
	}
	return c.Effects, nil
}

func (c *call) run() error {
	switch c.name.whole {
	case "bash":
		return c.shell()
	case "read", "read_file", "readmediafile", "view":
		return c.file(effect.Access{Op: effect.Read})
	case "write", "write_file":
		if c.input["mode"] == "append" {
			return c.file(effect.Access{Op: effect.Write, Change: effect.Append})
		}
		return c.file(effect.Access{Op: effect.Write})
	case "edit", "multiedit", "notebookedit", "notebook_edit", "replace_string_in_file", "insert_edit_into_file", "edit_notebook_file":
		if c.field(pathFields...) == nil && c.patches() { // Copilot's hook calls apply_patch Edit
			return nil
		}
		return c.file(effect.Access{Op: effect.Write, Change: effect.Edit})
	case "replace":
		c.fields()
		c.editBySuffix()
		return nil
	case "ls", "list_directory", "list_dir":
		return c.list()
	case "find", "glob", "file_search":
		return c.find()
	case "grep", "rg", "grep_search", "search_file_content":
		return c.search()
	case "create_and_run_task":
		return c.task()
	case "read_many_files":
		c.readMany()
		return nil
	}
	if c.name.says("powershell", "pwsh", "nushell") || c.name.whole == "cmd" {
		c.gap(effect.UnknownCode, "bulkhead cannot read the language of this shell", "Use the bash tool if there is one.")
		return nil
	}
	if c.name.isShell() && c.field("command", "cmd", "script") != nil && c.field("args", "arguments", "language") == nil && !isCommandList(c.input["command"]) {
		return c.shell()
	}
	if c.name.says("patch") && c.patches() {
		return nil
	}
	c.code()
	c.fields()
	c.noteHazards()
	return nil
}

// field returns the first of the named fields that the input has.
func (c *call) field(keys ...string) any { return firstOf(c.input, keys...) }

func firstOf(object map[string]any, keys ...string) any {
	for _, key := range keys {
		if value := object[key]; value != nil {
			return value
		}
	}
	return nil
}

// text is like field, for a string that may be left out.
func (c *call) text(keys ...string) (string, error) {
	switch value := c.field(keys...).(type) {
	case nil:
		return "", nil
	case string:
		return value, nil
	}
	return "", fmt.Errorf("has a %s that is not a string", keys[0])
}

// texts returns the strings of a field that holds one or several.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, element := range value {
			all = append(all, texts(element)...)
		}
	}
	return all
}

func (c *call) shell() error {
	switch command := c.field("command", "cmd", "script").(type) {
	case string:
		c.Command = command
	case []any: // the arguments of a program
		c.Command = shellwords.QuoteAll(texts(command))
	default:
		return errors.New("has no command")
	}
	return c.runCommand()
}

// runCommand works out what c.Command does, in the directory that the input names.
func (c *call) runCommand() error {
	dir, err := c.text("workdir", "dir_path", "working_directory", "workingDirectory", "directory", "cwd")
	if dir != "" {
		c.Dir = paths.Real(c.absolute(dir))
		c.cfg.Dir = c.Dir
	}
	c.Effects = c.cfg.Shell(c.Command, c.Dir)
	return err
}

// task is VS Code's tool that has a shell run a command with arguments.
func (c *call) task() error {
	task, _ := c.input["task"].(map[string]any)
	command, ok := task["command"].(string)
	if !ok {
		return errors.New("has no command")
	}
	words := []string{command}
	for _, arg := range texts(task["args"]) {
		if strings.ContainsAny(arg, " \t") { // VS Code quotes no other
			arg = shellwords.Quote(arg)
		}
		words = append(words, arg)
	}
	c.input = map[string]any{"command": strings.Join(words, " "), "cwd": c.input["workspaceFolder"]}
	return c.shell()
}

// pathFields are those in which a file tool takes its files.
var pathFields = []string{"path", "file_path", "filePath", "absolute_path", "notebook_path", "target_file", "paths"}

func (c *call) file(a effect.Access) error {
	var named bool
	for _, key := range pathFields {
		for _, name := range texts(c.input[key]) {
			named = true
			c.record(a, name)
		}
	}
	if !named {
		c.fields()
	}
	if !named && len(c.Effects.Accesses) == 0 {
		return errors.New("has no path")
	}
	return nil
}

// editBySuffix is for Gemini's replace, which takes a relative path that is
// missing for the end of some other file's path.
func (c *call) editBySuffix() {
	name, _ := c.input["file_path"].(string)
	view, suffix := c.cfg.Disk.View(), strings.TrimPrefix(name, "@")
	if name == "" || path.IsAbs(suffix) || c.input["old_string"] == "" || view.Resolve(c.absolute(suffix), true)[0].Kind != paths.Missing {
		return
	}
	view.Walk(&paths.Tree{Root: c.Dir, IgnoreFiles: []string{".gitignore"}}, paths.Search{
		Skip: func(e *paths.Entry) bool { return e.Name == ".git" || e.Ignored() },
		Want: func(e *paths.Entry) bool { return e.Name == path.Base(suffix) && e.Kind != paths.Dir },
		Found: func(e *paths.Entry) bool {
			if strings.HasSuffix(e.Path(), suffix) {
				c.record(effect.Access{Op: effect.Write, Change: effect.Edit}, e.Path())
			}
			return len(c.Effects.Gaps) == 0
		},
	})
}

// patches notes what a patch in Codex's format does, and reports whether the input holds one.
func (c *call) patches() bool {
	for _, text := range texts(c.field("command", "input", "patch", "patchText")) {
		for _, a := range patch.Accesses(text) {
			c.record(a, a.Word.Text)
		}
	}
	return len(c.Effects.Accesses) > 0
}

// record notes the access for each file that the name may mean.
func (c *call) record(a effect.Access, name string) {
	a.View, a.Word.Text = c.cfg.Disk.View(), name
	for _, a.Target = range c.targets(name, a.Op) {
		if a.Tree != nil {
			tree := *a.Tree
			tree.Root, tree.Name = a.Path, name
			a.Tree = &tree
		}
		c.Effects.Accesses = append(c.Effects.Accesses, a)
	}
}

// remove notes that the file or directory is deleted, or moved away.
func (c *call) remove(name string, moved bool) {
	a := effect.Access{Op: effect.Delete, Moved: moved}
	for _, target := range c.targets(name, effect.Delete) {
		if target.Kind == paths.Dir {
			a.Tree, a.Whole = new(paths.Tree), !moved
		}
	}
	c.record(a, name)
}

func (c *call) gap(kind effect.GapKind, detail, hint string) {
	c.Effects.Gaps = append(c.Effects.Gaps, effect.Gap{Kind: kind, Detail: detail, Hint: hint})
}
