package program

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A Role is the set of things that a program does with one word.
type Role uint32

// The roles, as [Entry] describes them.
const (
	RoleText Role = 1 << iota
	RoleProse
	RolePath
	RoleRead // this and the next four are in the order of [effect.Op]
	RoleLoad
	RoleList
	RoleWrite
	RoleDelete
	RoleTree
	RoleDir
	RoleEnv
	RoleBash
	RoleSQL
	RoleCommand
	RoleLine
	RoleAway
	RoleChange
	RoleEnvFile
	RoleFormat
)

// roleNames is in the order of the constants.
var roleNames = [...]string{
	"text", "prose", "path", "read", "load", "list", "write", "delete", "tree", "dir", "env", "bash", "sql", "command",
	"line", "away", "change", "envfile", "format",
}

// parseRole reads "read+tree". It returns 0 for a name that is no role.
func parseRole(s string) (r Role) {
	for name := range strings.SplitSeq(s, "+") {
		i := slices.Index(roleNames[:], name)
		if i < 0 {
			return 0
		}
		r |= 1 << i
	}
	return r
}

// mostRoles is how many roles [Entry.Operands] may list.
const mostRoles = 6

// operandRoles is a parsed [Entry.Operands].
type operandRoles struct {
	roles  [mostRoles]Role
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
func (o *operandRoles) at(i, n int) Role {
	switch {
	case o.repeat < 0 && i >= o.count:
		return RoleText
	case o.repeat < 0 || i <= o.repeat:
		return o.roles[i]
	}
	return o.roles[max(o.repeat, o.count-(n-i))]
}

// Apply does to w what its role says, but for starting a command. Here "-" is no file.
func (c *Call) Apply(r Role, w Word) {
	if r&RoleProse != 0 {
		c.Prose(w)
	}
	if r&RolePath != 0 {
		c.ReadIfPath(w)
	}
	if r&RoleEnv != 0 {
		c.Env = append(c.Env, w.Text)
	}
	if r&RoleSQL != 0 {
		c.Query(effect.SQL, w)
	}
	if r&RoleChange != 0 && w.Text != "-" {
		c.Alter(w, effect.Edit)
	}
	if r&RoleFormat != 0 && w.Text != "-" {
		c.Format(w)
	}
	if r&RoleEnvFile != 0 {
		c.EnvFiles = append(c.EnvFiles, w)
	}
	for op := effect.Read; op <= effect.Delete; op++ {
		switch {
		case r&(RoleRead<<op) == 0, w.Text == "-":
		case r&RoleTree != 0:
			c.Sweep(op, w, paths.Tree{})
		case op == effect.Write:
			c.Write(w, c.UnknownContent())
		case op == effect.Delete:
			c.Delete(w)
		default:
			c.Record(effect.Access{Op: op, Word: w}, true)
		}
	}
	c.Away = c.Away || r&RoleAway != 0
	if r&RoleBash != 0 {
		c.Bash(w)
	}
}
