package program

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A reader sorts a command's arguments into subcommands, options and operands.
type reader struct {
	c        *Call
	rest     []Word
	levels   []*Entry   // the program, then its subcommands
	operands string     // their roles
	tree     bool       // a flag made the operands recursive
	ended    bool       // no more options
	saysDry  bool       // it has a --dry-run that the entry does not list
	help     bool       // it prints help and looks no further
	values   []roleWord // the options' values that mean something
}

// A roleWord is an option's value, and what the program does with it.
type roleWord struct {
	role Role
	word Word
}

// unlisted stands in for a program with no entry.
var unlisted Entry

func (r *reader) entry() *Entry { return r.levels[len(r.levels)-1] }

func (r *reader) enter(p *Entry) {
	r.levels = append(r.levels, p)
	r.c.Traits |= p.Traits
	r.operands = p.Operands
	if p.Operands == "" && p.Run == nil {
		r.operands = "path..."
	}
	r.ended = p.Style&Bare != 0
}

func (r *reader) next() Word {
	w := r.rest[0]
	r.rest = r.rest[1:]
	return w
}

func (r *reader) read() {
	if r.entry().Style&Dashless != 0 && len(r.rest) > 0 && !strings.HasPrefix(r.rest[0].Text, "-") {
		w := r.next()
		for _, letter := range w.Text {
			name := "-" + string(letter)
			spec, _ := r.find(name)
			r.option(name, spec, w, "", false)
		}
	}
	for len(r.rest) > 0 {
		switch w := r.next(); {
		case !r.ended && r.entry().Style&Plus != 0 && strings.HasPrefix(w.Text, "+"):
			if strings.ContainsAny(w.Text, "oO") && len(r.rest) > 0 {
				r.next()
			}
		case r.ended || len(w.Text) < 2 || w.Text[0] != '-':
			r.operand(w)
		case w.Text == "--":
			r.ended = true
			r.c.Dashes = len(r.c.Operands)
		case w.Text[1] == '-' || r.isOneOption(w.Text):
			r.long(w)
		default:
			r.cluster(w)
		}
	}
}

func (r *reader) operand(w Word) {
	c := r.c
	if len(c.Operands) == 0 {
		if p, name := r.entry().sub(w.Text); p != nil {
			c.Sub = append(c.Sub, name)
			c.Dashes = -1
			r.enter(p)
			return
		}
		c.Operands = make([]Word, 0, 1+len(r.rest))
	}
	c.Operands = append(c.Operands, w)
	r.ended = r.ended || r.entry().Style&Ordered != 0
	if !r.ended && (strings.HasSuffix(r.operands, "command") || strings.HasSuffix(r.operands, "line")) {
		r.ended = len(c.Operands) >= parseOperands(r.operands).count
	}
}

// isOneOption reports whether a word with a single dash is not a cluster.
func (r *reader) isOneOption(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	if r.entry().Style&SingleDash != 0 {
		return true
	}
	if len(name) <= 2 {
		return false
	}
	if _, listed := r.find(name); listed {
		return true
	}
	if _, listed := r.find(name[:2]); listed {
		return false
	}
	// With no entry to say, -rf is two flags and -timeout is one.
	return r.entry() == &unlisted && len(name) > 4 && ascii.IsLetter(name[2])
}

func (r *reader) find(name string) (optionSpec, bool) {
	for _, p := range slices.Backward(r.levels) {
		if p.Style&Scoped != 0 && p != r.entry() {
			continue
		}
		abbreviated := p.Style&Abbreviated != 0 && len(name) > 2 && name[1] == '-'
		if spec, ok := findOption(p.Options, name, abbreviated); ok {
			return spec, true
		}
	}
	return optionSpec{spellings: name}, false
}

func (r *reader) long(w Word) {
	name, value, attached := strings.Cut(w.Text, "=")
	spec, listed := r.find(name)
	if !listed && r.entry().Style&SingleDash != 0 && strings.HasPrefix(name, "--") {
		if single, ok := r.find(name[1:]); ok {
			spec, listed = single, true
		}
	}
	switchedOff := attached && isOff(value)
	onlyTells := name == "--help" && !switchedOff || name == "--version" && len(r.c.Words) == 2
	if !listed && onlyTells {
		r.c.Traits |= effect.DryRun
		// BSD programs take it for a file once they have seen an operand.
		r.help = r.help || len(r.c.Operands) == 0
	}
	switch {
	case name == "--no-dry-run":
		r.c.Traits &^= effect.DryRun
		r.saysDry = false
	case !listed && (name == "--dry-run" || name == "--dryrun"):
		r.saysDry = !switchedOff
	}
	r.option(name, spec, w, value, attached)
}

func (r *reader) cluster(w Word) {
	for rest := w.Text[1:]; rest != ""; {
		_, size := utf8.DecodeRuneInString(rest)
		name := w.Text[:1+size] // the first needs no new string
		if len(rest) < len(w.Text)-1 {
			name = "-" + rest[:size]
		}
		rest = rest[size:]
		spec, listed := r.find(name)
		valueFollows := rest != "" && strings.IndexByte("=./~", rest[0]) >= 0 // as in -I./lib
		if spec.values != "" || !listed && valueFollows {
			if rest != "=" { // as in cut -d=
				rest = strings.TrimPrefix(rest, "=")
			}
			r.option(name, spec, w, rest, rest != "")
			return
		}
		r.option(name, spec, w, "", false)
	}
}

// option records one option, taking its values from the words that follow if none is attached.
func (r *reader) option(name string, spec optionSpec, w Word, value string, attached bool) {
	o := effect.Option{Name: name, Spellings: spec.spellings, Place: w.Place, After: len(r.c.Operands)}
	roles := spec.values
	if roles == "" && attached {
		roles = "text"
		if r.operands == "path..." {
			roles = "path"
		}
	}
	for roles != "" && (attached || !spec.optional && len(r.rest) > 0) {
		word := w.With(value)
		if !attached {
			word = r.next()
		}
		var first string
		first, roles, _ = strings.Cut(roles, ",")
		if first != "text" {
			role := parseRole(first)
			word.Inert = role&RoleProse != 0
			r.values = append(r.values, roleWord{role, word})
		}
		if !o.HasValue {
			o.Value, o.HasValue = word, true
		}
		attached = false
	}
	if r.c.Options == nil {
		r.c.Options = make([]effect.Option, 0, 2)
	}
	r.c.Options = append(r.c.Options, o)

	switch spec.modifier {
	case "":
	case "dry":
		r.c.Traits |= effect.DryRun
		if o.HasValue && isOff(value) {
			r.c.Traits &^= effect.DryRun
		}
	case "tree":
		r.tree = true
	case "end":
		r.ended = true
	default:
		r.operands = spec.modifier
	}
}

// act applies the roles. A directory comes first, as other paths start from it.
func (r *reader) act() {
	c := r.c
	for _, v := range r.values {
		if v.role&RoleDir != 0 {
			c.Chdir(v.word)
		}
	}
	for _, v := range r.values {
		c.Apply(v.role, v.word)
	}
	roles := parseOperands(r.operands)
	if len(c.Operands) == 0 && roles.at(0, 1)&RoleFormat != 0 && !c.IsFed() {
		FormatsHere(c)
	}
	for i, w := range c.Operands {
		role := roles.at(i, len(c.Operands))
		c.Away = c.Away || role&RoleAway != 0
		if role&RoleLine != 0 {
			c.Bash(Join(c.Operands[i:]))
			return
		}
		if role&RoleCommand != 0 {
			c.Exec(c.Operands[i:])
			return
		}
		if role&RoleDir != 0 {
			c.Chdir(w)
		}
		if r.tree {
			role |= RoleTree
		}
		c.Apply(role, w)
	}
}

// isOff reports whether a value may turn its option off.
func isOff(value string) bool {
	return value == "" || HasHole(value) || HasField("false False 0 no none", value)
}
