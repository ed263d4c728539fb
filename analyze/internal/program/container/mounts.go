package container

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/pathname"
)

func runContainer(c *program.Call) {
	if len(c.Operands) == 0 {
		return
	}
	argv := c.Operands[1:]
	if entry, ok := c.Value("--entrypoint"); ok && entry.Text != "" {
		argv = slices.Concat([]effect.Word{entry}, argv)
	} else if name := imageProgram(c.Operands[0].Text); name != "" && len(argv) > 0 {
		argv = slices.Concat([]effect.Word{c.Operands[0].With(name)}, argv)
	}
	mounts := mounts(c)
	for _, m := range mounts {
		if m.isLocal() {
			c.Apply(program.RoleLoad, m.source)
		}
	}
	// The image may have any entry point, so a file that an argument names is read.
	for _, arg := range argv {
		for name := range strings.FieldsSeq(arg.Text) {
			if local, ok := localName(c, mounts, name, effect.Read); ok {
				c.ReadIfPath(arg.With(local))
			}
		}
	}
	if first := len(c.Effects.Commands); mounts != nil && !c.Is(effect.Remote) {
		c.OnRemote = func(a effect.Access, follow bool) { recordMounted(c, mounts, c.Effects.Commands[first], a, follow) }
		defer func() { c.OnRemote = nil }()
	}
	c.Away = true
	c.Exec(argv)
}

// imageProgram returns the entry point of an image that is one service's client, or "".
func imageProgram(image string) string {
	name, _, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	name = strings.TrimSuffix(name, "-cli")
	if program.HasField("aws terraform kubectl helm mc rclone restic doctl flyctl", name) {
		return name
	}
	return ""
}

// A mount puts a local path, or else a volume, at a path in a container.
type mount struct {
	source   effect.Word
	target   string
	readOnly bool
}

func (m mount) isLocal() bool {
	return strings.HasPrefix(m.source.Text, ".") || strings.Contains(m.source.Text, "/")
}

func mounts(c *program.Call) (all []mount) {
	add := func(source effect.Word, target, options string) {
		if target != "" {
			readOnly := slices.ContainsFunc(strings.Split(options, ","), func(o string) bool { return program.HasField("ro readonly readonly=true", o) })
			all = append(all, mount{source, strings.TrimSuffix(target, "/"), readOnly})
		}
	}
	for w := range c.Values("--volume") {
		source, rest, named := strings.Cut(w.Text, ":")
		if !named {
			source, rest = "", source
		}
		target, options, _ := strings.Cut(rest, ":")
		add(w.With(source), target, options)
	}
	for w := range c.Values("--mount") {
		add(w.With(keyValue(w.Text, "src source")), keyValue(w.Text, "dst destination target"), w.Text)
	}
	return all
}

// localName returns what a path in the container is called on this machine, if
// the innermost mount above it lets op reach a file here.
func localName(c *program.Call, mounts []mount, name string, op effect.Op) (string, bool) {
	if !c.Spend(len(mounts)) {
		return "", false
	}
	var innermost mount
	for _, m := range mounts {
		if pathname.Within(name, m.target) && len(m.target) >= len(innermost.target) {
			innermost = m
		}
	}
	reaches := innermost.isLocal() && (op < effect.Write || !innermost.readOnly)
	return innermost.source.Text + name[len(innermost.target):], reaches
}

// recordMounted records an access in the container as one here, if a mount leads to its file.
// first is the container's own command, whose directory starts with the hole that --workdir fills.
func recordMounted(c *program.Call, mounts []mount, first *effect.Command, a effect.Access, follow bool) {
	name := a.Word.Text
	if !path.IsAbs(name) {
		name = a.Command.Dir + "/" + name
	}
	start, _, _ := strings.Cut(first.Dir, "/")
	if workdir, ok := c.Value("--workdir"); ok && program.HasHole(start) {
		name = strings.Replace(name, start, workdir.Text, 1)
	}
	if program.HasHole(name) {
		return
	}
	if local, ok := localName(c, mounts, path.Clean(name), a.Op); ok {
		a.Word.Text = local
		c.Record(a, follow)
	}
}
