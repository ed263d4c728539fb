package program

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A role is the set of things that a program does with one word.
type role uint32

const (
	roleText role = 1 << iota
	roleProse
	rolePath
	roleRead // this and the next four are in the order of [effect.Op]
	roleLoad
	roleList
	roleWrite
	roleDelete
	roleTree
	roleDir
	roleEnv
	roleBash
	roleSQL
	roleCommand
	roleLine
	roleAway
	roleChange
	roleEnvFile
)

// roleNames is in the order of the constants.
var roleNames = [...]string{
	"text", "prose", "path", "read", "load", "list", "write", "delete", "tree", "dir", "env", "bash", "sql", "command",
	"line", "away", "change", "envfile",
}

// parseRole reads "read+tree". It returns 0 for a name that is no role.
func parseRole(s string) (r role) {
	for name := range strings.SplitSeq(s, "+") {
		i := slices.Index(roleNames[:], name)
		if i < 0 {
			return 0
		}
		r |= 1 << i
	}
	return r
}

// operandRoles is a parsed [Program.Operands].
type operandRoles struct {
	roles  [6]role
	count  int
	repeat int // the index of the role that repeats, or -1
}

func parseOperands(spec string) operandRoles {
	o := operandRoles{repeat: -1}
	for spec != "" {
		name := spec
		if i := strings.IndexAny(spec, " ,"); i >= 0 {
			name, spec = spec[:i], spec[i+1:]
		} else {
			spec = ""
		}
		name, repeats := strings.CutSuffix(name, "...")
		if repeats {
			o.repeat = o.count
		}
		o.roles[o.count] = parseRole(name)
		o.count++
	}
	return o
}

// at returns the role of operand i of n.
func (o *operandRoles) at(i, n int) role {
	switch {
	case o.repeat < 0 && i >= o.count:
		return roleText
	case o.repeat < 0 || i <= o.repeat:
		return o.roles[i]
	}
	return o.roles[max(o.repeat, o.count-(n-i))]
}

// apply does to w what its role says, but for starting a command. Here "-" is no file.
func (c *Call) apply(r role, w Word) {
	if r&roleProse != 0 {
		c.prose(w)
	}
	if r&rolePath != 0 {
		c.guess(w)
	}
	if r&roleEnv != 0 {
		c.Env = append(c.Env, w.Text)
	}
	if r&roleSQL != 0 {
		c.query(effect.SQL, w)
	}
	if r&roleChange != 0 && w.Text != "-" {
		c.touch(w)
	}
	if r&roleEnvFile != 0 {
		c.envFiles = append(c.envFiles, w)
	}
	for op := effect.Read; op <= effect.Delete; op++ {
		switch {
		case r&(roleRead<<op) == 0, w.Text == "-":
		case r&roleTree != 0:
			c.sweep(op, w, paths.Tree{})
		case op == effect.Write:
			c.Write(w, c.product())
		case op == effect.Delete:
			c.Delete(w)
		default:
			c.Record(effect.Access{Op: op, Word: w}, true)
		}
	}
	c.Away = c.Away || r&roleAway != 0
	if r&roleBash != 0 {
		c.Bash(w)
	}
}
