package inline

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

// unsure is the result of a test that turns on the name in a way that is not
// understood. [truth.Maybe] is that of one that turns on something else, such as the file's age.
const unsure = truth.Maybe - 1

// A nameTest works out a condition for each of the names that some variables hold in step.
type nameTest struct {
	*process
	variables []string
	count     int
}

func (t nameTest) results(test cursor) []truth.Value {
	if !t.affords(t.count+test.end-test.pos) || !t.enter() {
		return t.all(unsure)
	}
	defer t.leave()
	if _, choice, _ := test.cut("if", "?"); choice != "" {
		return t.all(unsure)
	}
	for _, operators := range [][]string{{"or", "||"}, {"and", "&&"}} {
		if left, op, right := test.cut(operators...); op != "" {
			a, b := t.results(left), t.results(right)
			for i := range a {
				if op == "or" || op == "||" {
					a[i] = max(a[i], b[i])
				} else {
					a[i] = min(a[i], b[i])
				}
			}
			return a
		}
	}
	switch {
	case test.take("not"), test.take("!"):
		return negate(t.results(test))
	case test.kind() == parenToken && test.after(test.pos) == test.end:
		return t.results(test.inside())
	case !test.mentions(t.variables...):
		return t.all(truth.Maybe)
	case asksDisk(test):
		return t.kinds(test)
	}
	if left, op, right := test.cut("==", "===", "eq", "!=", "!==", "ne", "in", "not", "=~", "!~"); op != "" {
		return t.operator(left, op, right)
	}
	if test.kind() == wordToken && test.kindAt(test.pos+1) == parenToken && test.after(test.pos+1) == test.end {
		return t.function(test.text(), test.slice(test.pos+2, test.end-1))
	}
	return t.method(test)
}

func (t nameTest) all(o truth.Value) []truth.Value { return slices.Repeat([]truth.Value{o}, t.count) }

func negate(results []truth.Value) []truth.Value {
	for i, o := range results {
		results[i] = o.Not()
	}
	return results
}

// asksDisk reports whether a test is of a file's kind, size or age.
func asksDisk(test cursor) bool {
	return test.text() == "-" || test.mentions("isfile", "is_file", "isFile", "file?", "isdir", "is_dir", "isDirectory", "directory?",
		"exists", "existsSync", "exist?", "stat", "statSync", "getsize", "getmtime", "size", "mtime", "mtimeMs", "ctime", "ctimeMs",
		"atime", "atimeMs", "birthtime", "birthtimeMs", "mode", "isSymbolicLink", "is_symlink", "islink",
		"listdir", "iterdir", "readdirSync")
}

// kinds works out a test that ends in a call such as isdir(path) or path.isFile(). Of any other, it cannot tell.
func (t nameTest) kinds(test cursor) []truth.Value {
	results := t.all(truth.Maybe)
	subject, method, args := lastCall(test)
	wantsFile := slices.Contains([]string{"isfile", "is_file", "isFile", "file?"}, method)
	if !wantsFile && !slices.Contains([]string{"isdir", "is_dir", "isDirectory", "directory?"}, method) {
		return results
	}
	if args.mentions(t.variables...) {
		subject = args
	}
	if v := t.evaluate(subject); v.isText() && len(v.texts) == t.count {
		for i, name := range v.texts {
			results[i] = t.IsDir(name)
		}
	}
	if wantsFile {
		return negate(results)
	}
	return results
}

// lastCall takes apart a test that ends in a call of a method. The method is "" if it does not.
func lastCall(test cursor) (receiver cursor, method string, args cursor) {
	last := test.pos
	for test.after(last) < test.end {
		last = test.after(last)
	}
	if last < test.pos+3 || test.kindAt(last) != parenToken || test.textAt(last-2) != "." {
		return test, "", test
	}
	return test.slice(test.pos, last-2), test.textAt(last - 1), test.slice(last+1, test.end-1)
}

func (t nameTest) operator(left cursor, op string, right cursor) []truth.Value {
	switch op {
	case "!=", "!==", "ne":
		return negate(t.compare(left, right, equal))
	case "in":
		return t.contains(right, left)
	case "not":
		right.take("in")
		return negate(t.contains(right, left))
	case "=~":
		return t.matches(left, right, "")
	case "!~":
		return negate(t.matches(left, right, ""))
	}
	return t.compare(left, right, equal)
}

// method works out a test that ends in a call, such as name.endswith(".py").
func (t nameTest) method(test cursor) []truth.Value {
	receiver, method, args := lastCall(test)
	_, comma, _ := args.cut(",")
	switch {
	case method == "fnmatch", method == "fnmatchcase":
		subject, _, pattern := args.cut(",")
		return t.compare(subject, pattern, matchesGlob)
	case method == "some":
		return t.some(receiver, args)
	case comma != "" && receiver.text() != "re" && !strings.HasSuffix(method, "?"):
		// a position to start at
	case method == "endswith", method == "endsWith", method == "end_with?":
		return t.compare(receiver, args, strings.HasSuffix)
	case method == "startswith", method == "startsWith", method == "start_with?":
		return t.compare(receiver, args, strings.HasPrefix)
	case method == "includes", method == "include?", method == "has":
		return t.contains(receiver, args)
	case method == "test":
		return t.matches(args, receiver, "")
	case method == "match" && t.regexes, method == "match?":
		return t.matches(receiver, args, "")
	case method == "search" && t.evaluate(receiver).kind == unknownKind:
		return t.matches(args, receiver, "")
	case method == "match" && t.evaluate(receiver).kind == unknownKind:
		return t.matches(args, receiver, "^")
	case method == "match" && t.evaluate(receiver).kind == pathKind:
		return t.compare(receiver, args, func(name, pattern string) bool { return matchesGlob("/"+name, "*/"+pattern) })
	case receiver.text() == "re" && (method == "search" || method == "match"):
		pattern, _, subject := args.cut(",")
		if method == "match" {
			return t.matches(subject, pattern, "^")
		}
		return t.matches(subject, pattern, "")
	}
	return t.all(unsure)
}

// matchesGlob matches as fnmatch does, where a wildcard also matches a slash.
func matchesGlob(name, pattern string) bool {
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "[!", "[^"), "/", "\x00")
	ok, err := path.Match(pattern, strings.ReplaceAll(name, "/", "\x00"))
	return ok || err != nil
}

func equal(a, b string) bool { return a == b }

func (t nameTest) contains(whole, part cursor) []truth.Value {
	switch {
	case part.mentions(t.variables...) && t.evaluate(whole).isText():
		return t.compare(part, whole, func(name, text string) bool { return strings.Contains(text, name) })
	case part.mentions(t.variables...):
		return t.compare(part, whole, equal)
	case whole.textAt(whole.end-1) == "parts":
		whole.end -= 2
		return t.compare(whole, part, func(name, dir string) bool { return strings.Contains("/"+name+"/", "/"+dir+"/") })
	}
	return t.compare(whole, part, strings.Contains)
}

// compare tests the subject against a known string, or against each of a list.
func (t nameTest) compare(subject, other cursor, holds func(name, text string) bool) []truth.Value {
	var texts []string
	list := t.evaluate(other)
	if v := t.evaluate(subject); v.isText() && list.isText() && inStep(v, list) && len(v.texts) == t.count && !v.walked { // as in: new != old
		results := t.all(truth.Maybe)
		for i, name := range v.texts {
			if !hasHole(name + list.texts[i]) {
				results[i] = truth.Of(holds(name, list.texts[i]))
			}
		}
		return results
	}
	if list.listed {
		return t.all(unsure)
	}
	for _, v := range flatten(keysOf(list)) {
		text, known := v.only()
		if !known || v.listed {
			return t.all(unsure)
		}
		texts = append(texts, text)
	}
	if !t.affords(t.count * len(texts)) {
		return t.all(unsure)
	}
	return t.test(subject, func(name string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return holds(name, text) })
	})
}

// matches tests the subject against a regular expression, which is a literal or a string.
func (t nameTest) matches(subject, pattern cursor, anchor string) []truth.Value {
	const stepsPerRegex, longest = 1000, 256
	v := t.evaluate(pattern)
	text, known := v.only()
	if v.kind == unknownKind {
		text, known = strings.CutPrefix(v.name, "/")
		if strings.HasSuffix(text, "/i") {
			text = "(?i)" + strings.TrimSuffix(text, "i")
		}
		var closed bool
		text, closed = strings.CutSuffix(text, "/")
		known = known && closed
	}
	if !known || len(text) > longest || !t.affords(stepsPerRegex) {
		return t.all(unsure)
	}
	re, err := regexp.Compile(anchor + "(?:" + text + ")")
	if err != nil {
		return t.all(unsure)
	}
	return t.test(subject, re.MatchString)
}

// test applies holds to what the subject makes of each name.
func (t nameTest) test(subject cursor, holds func(name string) bool) []truth.Value {
	results, v := t.all(unsure), t.evaluate(subject)
	if !v.isText() || len(v.texts) != t.count || !subject.mentions(t.variables...) {
		return results
	}
	for i, name := range v.texts {
		if v.walked {
			name = path.Base(name)
		}
		results[i] = truth.Maybe
		if !hasHole(name) {
			results[i] = truth.Of(holds(name))
		}
	}
	return results
}

// evaluate returns the value of the tokens; unknown if they are more than one expression or tuple.
func (t nameTest) evaluate(tokens cursor) (v value) {
	t.within(tokens, func() {
		v = t.tuple()
		if t.pos < t.end {
			v = value{}
		}
	})
	return v
}
