package files

import (
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
	"github.com/bulkhead/bulkhead/paths"
)

func runChmod(c *program.Call) {
	shutsOut := !c.Has("--reference") && modeShutsOut(modeOf(c))
	// A mode such as -x looks like an option.
	files := c.OperandsAfterFirst(c.Has("--reference", "-r", "-w", "-x", "-X", "-s", "-t", "-N"))
	changeAttributes(c, files, effect.Access{ShutsOut: shutsOut})
}

// modeOf returns chmod's mode, which like -x may look like an option.
func modeOf(chmod *program.Call) string {
	for _, w := range chmod.Words[1:] {
		if !strings.HasPrefix(w.Text, "-") || len(w.Text) > 1 && strings.Contains("rwxXst", w.Text[1:2]) {
			return w.Text
		}
	}
	return ""
}

// modeShutsOut reports whether chmod's mode takes r or x from a directory's owner.
func modeShutsOut(mode string) bool {
	if bits, err := strconv.ParseUint(strings.TrimPrefix(mode, "="), 8, 32); err == nil {
		return bits&0o500 != 0o500
	}
	reads, enters := true, true
	for clause := range strings.SplitSeq(mode, ",") {
		who, changes := scan.While(clause, "ugoa")
		if who != "" && !strings.ContainsAny(who, "ua") {
			continue
		}
		var adds bool
		for _, letter := range changes {
			switch letter {
			case '+', '-':
				adds = letter == '+'
			case '=':
				adds, reads, enters = true, false, false
			case 'r':
				reads = adds
			case 'x', 'X':
				enters = adds
			case 'u', 'g', 'o':
				reads, enters = adds, adds
			}
		}
	}
	return !reads || !enters
}

func runChown(c *program.Call) {
	var a effect.Access
	if c.Program == "chown" && !c.Has("--reference") {
		a.Owner, _, _ = strings.Cut(c.Operand(0), ":")
	}
	changeAttributes(c, c.OperandsAfterFirst(c.Has("--reference")), a)
}

func runChattr(c *program.Call) {
	files := c.Operands
	for len(files) > 0 && strings.IndexAny(files[0].Text, "+=") == 0 {
		files = files[1:]
	}
	changeAttributes(c, files, effect.Access{})
}

func runXattr(c *program.Call) {
	switch {
	case c.Has("-w"):
		changeAttributes(c, c.OperandsFrom(2), effect.Access{})
	case c.Has("-d", "-c"):
		changeAttributes(c, c.OperandsAfterFirst(c.Has("-c")), effect.Access{})
	}
}

// changeAttributes records a change of mode, owner or the like, which -R takes
// down the tree without following the links in it.
func changeAttributes(c *program.Call, files []effect.Word, a effect.Access) {
	for _, w := range files {
		a.Op, a.Change, a.Word, a.Tree = effect.Write, effect.Attributes, w, nil
		if c.Has("-R") && c.Kind(w.Text)&paths.Dir != 0 {
			a.Tree = &paths.Tree{Links: c.Has("-L")}
		}
		c.Record(a, !c.Has("-h"))
	}
}
