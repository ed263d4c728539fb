package find

import (
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

func undecided(*paths.Entry) truth.Value { return truth.Maybe }

// readTest consumes the argument of one of find's tests, and gives the node its meaning.
func (f *finder) readTest(n *node) {
	view := f.View
	n.test, n.narrow = undecided, true
	switch n.name {
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename":
		n.args = []effect.Word{f.next()}
		f.Prose(n.args[0])
		n.test = wildcardTest(n.args[0].Text, n.name[1] == 'i', program.HasField("-name -iname", n.name))
		n.narrow = n.args[0].Text != "*"
	case "-regex", "-iregex":
		w := f.next()
		f.Prose(w)
		matches := regex.Test("^(?:"+f.syntax.Translate(w.Text)+")$", n.name == "-iregex")
		n.test = func(e *paths.Entry) truth.Value { return matches(e.Printed()) }
	case "-type":
		n.test, n.narrow = kindTest(f.next().Text), false
	case "-xtype":
		letters := f.next().Text
		n.narrow = letters == "l"
		n.test = func(e *paths.Entry) truth.Value {
			target := paths.Entry{Kind: view.Kind(e.Path())}
			if target.Kind == paths.Missing {
				target.Kind = paths.Link
			}
			return kindTest(letters)(&target)
		}
	case "-empty":
		n.test = func(e *paths.Entry) truth.Value { return isEmpty(view, e) }
	case "-size":
		size := f.next().Text
		n.test, n.narrow = sizeTest(size), !strings.HasPrefix(size, "+0")
	case "-mtime", "-mmin":
		unit := 24 * time.Hour
		if n.name == "-mmin" {
			unit = time.Minute
		}
		is := compareNumber(f.next().Text)
		n.test = infoTest(func(info fs.FileInfo) truth.Value {
			return is(math.Floor(float64(time.Since(info.ModTime())) / float64(unit)))
		})
	case "-newer", "-mnewer":
		if other, ok := files.Info(f.Call, f.next().Text); ok {
			n.test = infoTest(func(info fs.FileInfo) truth.Value { return truth.Of(info.ModTime().After(other.ModTime())) })
		}
	case "-samefile":
		other := f.Realpath(f.next().Text)
		n.test = func(e *paths.Entry) truth.Value {
			return truth.Either(truth.Of(e.Path() == other), truth.Of(program.HasHole(other)))
		}
	case "-lname", "-ilname":
		f.next()
		n.test = func(e *paths.Entry) truth.Value { return min(truth.Maybe, kindTest("l")(e)) }
	case "-executable":
		n.test, n.narrow = infoTest(isExecutable), false
	case "-perm":
		if program.HasField("-111 /111 +111 -u+x /u+x -u=x /u=x /a+x -100 /100", f.next().Text) {
			n.test = infoTest(isExecutable)
		}
		n.narrow = false
	case "-false":
		n.test = func(*paths.Entry) truth.Value { return truth.No }
	case "-files0-from":
		f.Read(f.next())
	case "-user", "-group", "-uid", "-gid", "-links", "-fstype", "-flags", "-context":
		f.next()
		n.narrow = false
	case "-readable", "-writable", "-nouser", "-nogroup":
		n.narrow = false
	default:
		if strings.Contains(n.name, "newer") || program.HasField("-atime -ctime -Btime -amin -cmin -Bmin -used -inum -xattrname", n.name) {
			f.next()
		}
	}
}

// wildcardTest matches an entry's name, or else its whole printed path.
func wildcardTest(pattern string, fold, nameOnly bool) func(*paths.Entry) truth.Value {
	if program.HasHole(pattern) {
		// The known ends of the pattern still rule names out.
		loose := wildcardTest(draft.ReplaceHoles(pattern, func(rune) string { return "*" }), fold, nameOnly)
		return func(e *paths.Entry) truth.Value { return min(truth.Maybe, loose(e)) }
	}
	var how wildcard.Syntax
	if fold {
		how = wildcard.FoldCase
	}
	return func(e *paths.Entry) truth.Value {
		switch {
		case !nameOnly:
			return truth.Of(how.Match(pattern, e.Printed()))
		case e.Depth == 0:
			return truth.Of(how.Match(pattern, path.Base(e.Printed())))
		}
		return truth.Of(how.Match(pattern, e.Name))
	}
}

// kindTest tests for the kinds of file that find's letters name.
func kindTest(letters string) func(*paths.Entry) truth.Value {
	var kinds paths.Kind
	for _, letter := range letters {
		switch letter {
		case 'f':
			kinds |= paths.File
		case 'd':
			kinds |= paths.Dir
		case 'l':
			kinds |= paths.Link
		case 'b', 'c', 'p', 's':
			kinds |= paths.Special
		case ',':
		default:
			return undecided
		}
	}
	return func(e *paths.Entry) truth.Value {
		return truth.Either(truth.Of(e.Kind&kinds != 0), truth.Of(e.Kind&^(kinds|paths.Missing) == 0))
	}
}

// infoTest is undecided for a file that the call itself makes.
func infoTest(test func(fs.FileInfo) truth.Value) func(*paths.Entry) truth.Value {
	return func(e *paths.Entry) truth.Value {
		if info, ok := e.Info(); ok {
			return test(info)
		}
		return truth.Maybe
	}
}

func isExecutable(info fs.FileInfo) truth.Value { return truth.Of(info.Mode()&0o111 != 0) }

func isEmpty(view paths.View, e *paths.Entry) truth.Value {
	if pick.IsDir(e) {
		return truth.Of(pick.IsEmptyDir(view, e.Path()))
	}
	return sizeTest("0")(e)
}

// sizeTest rounds up to the unit, as find does.
func sizeTest(size string) func(*paths.Entry) truth.Value {
	count := strings.TrimRight(size, "bcwkMG")
	unit := 512.0
	if i := strings.Index("cwkMG", size[len(count):]); i >= 0 && count != size {
		unit = [...]float64{1, 2, 1 << 10, 1 << 20, 1 << 30}[i]
	}
	is := compareNumber(count)
	return infoTest(func(info fs.FileInfo) truth.Value { return is(math.Ceil(float64(info.Size()) / unit)) })
}

// compareNumber makes find's test of a number: +n for more, -n for less, n for exactly.
func compareNumber(text string) func(actual float64) truth.Value {
	n, err := strconv.ParseFloat(text, 64)
	return func(actual float64) truth.Value {
		switch {
		case err != nil:
			return truth.Maybe
		case text[0] == '+':
			return truth.Of(actual > n)
		case text[0] == '-':
			return truth.Of(actual < math.Abs(n))
		}
		return truth.Of(actual == n)
	}
}
