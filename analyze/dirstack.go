package analyze

import (
	"slices"
	"strconv"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// dirStack returns the directories as dirs lists them, the working one first.
func (in *interp) dirStack() []string {
	saved := in.chosen(keyDirStack).items
	in.spend(len(saved) / 4)
	return slices.Concat([]string{in.logicalDir()}, saved)
}

func (in *interp) pushd(c *program.Call) outcome {
	stack := in.dirStack()
	i, numbered := in.stackOperand(c, len(stack))
	switch {
	case numbered && i >= 0:
		return in.restack(c, slices.Concat(stack[i:], stack[:i]))
	case numbered, len(c.Operands) == 0 && len(stack) == 1:
		return in.either()
	case len(c.Operands) == 0:
		stack[0], stack[1] = stack[1], stack[0]
		return in.restack(c, stack)
	case c.Has("-n"):
		return in.restack(c, slices.Insert(stack, 1, c.Operands[0].Text))
	}
	before, mayLackIt := in.state, in.option("posix") // Debian's sh has no pushd
	o := in.cd(c)
	o.ok = o.ok.with(keyDirStack, binding{array(stack)})
	if mayLackIt {
		o.fail = before
	}
	return o
}

func (in *interp) popd(c *program.Call) outcome {
	stack := in.dirStack()
	i, _ := in.stackOperand(c, len(stack))
	if i < 0 || len(stack) == 1 {
		return in.either()
	}
	if i == 0 && c.Has("-n") {
		i = 1
	}
	return in.restack(c, slices.Delete(stack, i, i+1))
}

func (in *interp) dirs(c *program.Call) outcome {
	if c.Has("-c") {
		in.set(keyDirStack, value{})
	}
	in.print(c)
	return in.either()
}

// restack replaces the stack, and moves to its first directory.
func (in *interp) restack(c *program.Call, stack []string) outcome {
	in.set(keyDirStack, array(stack[1:]))
	if c.Has("-n") || stack[0] == in.logicalDir() {
		return in.either()
	}
	o := in.enter(c, stack[0])
	o.fail = o.fail.atMost(unlikely) // it has been there before
	return o
}

// stackOperand is [interp.stackIndex] for the argument of pushd or popd, which
// the option grammar would take for a flag.
func (in *interp) stackOperand(c *program.Call, size int) (index int, numbered bool) {
	for _, w := range c.Words[1:] {
		if i, ok := in.stackIndex(w.Text, size); ok {
			return i, true
		}
	}
	return 0, false
}

// stackIndex reports whether s is +N or -N, and returns the entry that it counts
// to from the top or the bottom. It is negative if there is no such entry.
func (in *interp) stackIndex(s string, size int) (index int, numbered bool) {
	if !isFlag(s) {
		return 0, false
	}
	if effect.KnownPrefix(s[1:]) == "" {
		index, _ = in.choose(size)
		return index, true
	}
	n, err := strconv.Atoi(s[1:])
	switch {
	case err != nil:
		return 0, false
	case n < 0 || n >= size:
		return -1, true
	case s[0] == '-':
		return size - 1 - n, true
	}
	return n, true
}

// stackEntry returns what ~N, ~+N or ~-N stands for.
func (in *interp) stackEntry(name string) (string, bool) {
	if !isFlag(name) {
		name = "+" + name
	}
	stack := in.dirStack()
	if i, ok := in.stackIndex(name, len(stack)); ok && i >= 0 {
		return stack[i], true
	}
	return "", false
}
