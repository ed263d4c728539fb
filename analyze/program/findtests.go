package program

import (
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/paths"
)

func undecided(*paths.Entry) truth { return maybe }

// readTest consumes the argument of one of find's tests, and gives the node its meaning.
func (f *finder) readTest(n *findNode) {
	view := f.View
	n.test, n.narrow = undecided, true
	switch n.name {
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename":
		n.args = []Word{f.next()}
		f.prose(n.args[0])
		n.test = wildcardTest(n.args[0].Text, n.name[1] == 'i', hasField("-name -iname", n.name))
		n.narrow = n.args[0].Text != "*"
	case "-regex", "-iregex":
		w := f.next()
		f.prose(w)
		matches := regexTest("^(?:"+f.syntax.translate(w.Text)+")$", n.name == "-iregex")
		n.test = func(e *paths.Entry) truth { return matches(e.Printed()) }
	case "-type":
		n.test, n.narrow = kindTest(f.next().Text), false
	case "-xtype":
		letters := f.next().Text
		n.narrow = letters == "l"
		n.test = func(e *paths.Entry) truth {
			target := paths.Entry{Kind: view.Kind(e.Path())}
			if target.Kind == paths.Missing {
				target.Kind = paths.Link
			}
			return kindTest(letters)(&target)
		}
	case "-empty":
		n.test = func(e *paths.Entry) truth { return isEmpty(view, e) }
	case "-size":
		size := f.next().Text
		n.test, n.narrow = sizeTest(size), !strings.HasPrefix(size, "+0")
	case "-mtime", "-mmin":
		unit := 24 * time.Hour
		if n.name == "-mmin" {
			unit = time.Minute
		}
		is := compareNumber(f.next().Text)
		n.test = infoTest(func(info fs.FileInfo) truth {
			return is(math.Floor(float64(time.Since(info.ModTime())) / float64(unit)))
		})
	case "-newer", "-mnewer":
		if other, ok := f.info(f.next().Text); ok {
			n.test = infoTest(func(info fs.FileInfo) truth { return truthOf(info.ModTime().After(other.ModTime())) })
		}
	case "-samefile":
		other := f.realpath(f.next().Text)
		n.test = func(e *paths.Entry) truth { return truthOf(e.Path() == other) | truthOf(hasHole(other)) }
	case "-lname", "-ilname":
		f.next()
		n.test = func(e *paths.Entry) truth { return no | kindTest("l")(e) }
	case "-executable":
		n.test, n.narrow = infoTest(isExecutable), false
	case "-perm":
		if hasField("-111 /111 +111 -u+x /u+x -u=x /u=x /a+x -100 /100", f.next().Text) {
			n.test = infoTest(isExecutable)
		}
		n.narrow = false
	case "-false":
		n.test = func(*paths.Entry) truth { return no }
	case "-files0-from":
		f.Read(f.next())
	case "-user", "-group", "-uid", "-gid", "-links", "-fstype", "-flags", "-context":
		f.next()
		n.narrow = false
	case "-readable", "-writable", "-nouser", "-nogroup":
		n.narrow = false
	default:
		if strings.Contains(n.name, "newer") || hasField("-atime -ctime -Btime -amin -cmin -Bmin -used -inum -xattrname", n.name) {
			f.next()
		}
	}
}

// wildcardTest matches an entry's name, or else its whole printed path.
func wildcardTest(pattern string, fold, nameOnly bool) func(*paths.Entry) truth {
	if hasHole(pattern) {
		// The known ends of the pattern still rule names out.
		loose := wildcardTest(strings.Map(holeToStar, pattern), fold, nameOnly)
		return func(e *paths.Entry) truth { return no | loose(e) }
	}
	var how paths.Wildcard
	if fold {
		how = paths.FoldCase
	}
	return func(e *paths.Entry) truth {
		switch {
		case !nameOnly:
			return truthOf(how.Match(pattern, e.Printed()))
		case e.Depth == 0:
			return truthOf(how.Match(pattern, path.Base(e.Printed())))
		}
		return truthOf(how.Match(pattern, e.Name))
	}
}

func holeToStar(r rune) rune {
	if hasHole(string(r)) {
		return '*'
	}
	return r
}

// kindTest tests for the kinds of file that find's letters name.
func kindTest(letters string) func(*paths.Entry) truth {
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
	return func(e *paths.Entry) truth {
		return truthOf(e.Kind&kinds != 0) | truthOf(e.Kind&^(kinds|paths.Missing) == 0)
	}
}

// infoTest is undecided for a file that the call itself makes.
func infoTest(test func(fs.FileInfo) truth) func(*paths.Entry) truth {
	return func(e *paths.Entry) truth {
		if info, ok := e.Info(); ok {
			return test(info)
		}
		return maybe
	}
}

func isExecutable(info fs.FileInfo) truth { return truthOf(info.Mode()&0o111 != 0) }

func isEmpty(view paths.View, e *paths.Entry) truth {
	if isDir(e) {
		return truthOf(isEmptyDir(view, e.Path()))
	}
	return sizeTest("0")(e)
}

// sizeTest rounds up to the unit, as find does.
func sizeTest(size string) func(*paths.Entry) truth {
	count := strings.TrimRight(size, "bcwkMG")
	unit := 512.0
	if i := strings.Index("cwkMG", size[len(count):]); i >= 0 && count != size {
		unit = [...]float64{1, 2, 1 << 10, 1 << 20, 1 << 30}[i]
	}
	is := compareNumber(count)
	return infoTest(func(info fs.FileInfo) truth { return is(math.Ceil(float64(info.Size()) / unit)) })
}

// compareNumber makes find's test of a number: +n for more, -n for less, n for exactly.
func compareNumber(text string) func(actual float64) truth {
	n, err := strconv.ParseFloat(text, 64)
	return func(actual float64) truth {
		switch {
		case err != nil:
			return maybe
		case text[0] == '+':
			return truthOf(actual > n)
		case text[0] == '-':
			return truthOf(actual < math.Abs(n))
		}
		return truthOf(actual == n)
	}
}
