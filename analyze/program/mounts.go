package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

func runContainer(c *Call) {
	if len(c.Operands) == 0 {
		return
	}
	argv := c.Operands[1:]
	if entry, ok := c.Value("--entrypoint"); ok && entry.Text != "" {
		argv = slices.Concat([]Word{entry}, argv)
	}
	mounts := c.mounts()
	for _, m := range mounts {
		c.apply(roleLoad, m.source)
	}
	// The image may have any entry point, so a file that an argument names is read.
	for _, arg := range argv {
		for name := range strings.FieldsSeq(arg.Text) {
			for _, local := range c.localNames(mounts, name) {
				c.guess(arg.With(local))
			}
		}
	}
	if first := len(c.Effects.Commands); mounts != nil && !c.Is(effect.Remote) {
		c.onRemote = func(a effect.Access, follow bool) { c.recordMounted(mounts, c.Effects.Commands[first], a, follow) }
		defer func() { c.onRemote = nil }()
	}
	c.Away = true
	c.Exec(argv)
}

// A mount is a local path that is handed to a container.
type mount struct {
	source Word
	target string
}

// mounts leaves out the named volumes.
func (c *Call) mounts() (all []mount) {
	add := func(source Word, target string) {
		if target != "" && (strings.HasPrefix(source.Text, ".") || strings.Contains(source.Text, "/")) {
			all = append(all, mount{source, strings.TrimSuffix(target, "/")})
		}
	}
	for w := range c.Values("--volume") {
		source, rest, _ := strings.Cut(w.Text, ":")
		target, _, _ := strings.Cut(rest, ":")
		add(w.With(source), target)
	}
	for w := range c.Values("--mount") {
		add(w.With(keyValue(w.Text, "src source")), keyValue(w.Text, "dst destination target"))
	}
	return all
}

// localNames returns what a path in the container is called on this machine.
func (c *Call) localNames(mounts []mount, name string) (names []string) {
	if !c.Spend(len(mounts)) {
		return nil
	}
	for _, m := range mounts {
		if paths.Within(name, m.target) {
			names = append(names, m.source.Text+name[len(m.target):])
		}
	}
	return names
}

// recordMounted records an access in the container as one here, if a mount leads to its file.
// first is the container's own command, whose directory starts with the hole that --workdir fills.
func (c *Call) recordMounted(mounts []mount, first *effect.Command, a effect.Access, follow bool) {
	name := a.Word.Text
	if !path.IsAbs(name) {
		name = a.Command.Dir + "/" + name
	}
	start, _, _ := strings.Cut(first.Dir, "/")
	if workdir, ok := c.Value("--workdir"); ok && hasHole(start) {
		name = strings.Replace(name, start, workdir.Text, 1)
	}
	if hasHole(name) {
		return
	}
	for _, a.Word.Text = range c.localNames(mounts, path.Clean(name)) {
		c.Record(a, follow)
	}
}
