package fish

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/internal/scan"
)

// simple reads a command that is no block.
func (t *translator) simple() string {
	var assignments strings.Builder
	for {
		t.skipBlanks()
		name, _ := scan.While(t.Rest, nameChars)
		if !syntax.ValidName(name) || !t.Take(name+"=") {
			break
		}
		assignments.WriteString(name + "=" + t.word().bash + " ")
	}
	if t.Sees("{") {
		t.fail("a block in braces is not followed")
	}
	words, redirections := t.arguments()
	if len(words) == 0 {
		t.fail("a command is missing")
		return ""
	}
	return assignments.String() + t.builtin(words) + redirections
}

// builtin translates the words of a command, where fish's builtin differs from that of bash.
func (t *translator) builtin(words []word) string {
	name, args := words[0], words[1:]
	switch {
	case name.expands:
	case name.text == "set":
		return t.set(args)
	case name.text == "read":
		return t.read(args)
	case name.text == "builtin" && len(args) > 0 && !strings.HasPrefix(args[0].text, "-"):
		return t.builtin(args)
	case name.text == "command" && len(args) > 0 && strings.HasPrefix(args[0].text, "-") && args[0].text != "--":
		return "command -v " + join(args[1:])
	case (name.text == "source" || name.text == ".") && (len(args) == 0 || args[0].text == "-"):
		return "source /dev/stdin"
	case name.text == "alias" && len(args) == 2 && !strings.HasPrefix(args[0].text, "-"):
		return "alias " + args[0].bash + "=" + args[1].bash
	case isReserved(name.text) && name.bash == name.text:
		return "'" + name.text + "' " + join(args)
	}
	return join(words)
}

// isReserved reports whether bash has a meaning of its own for a word that starts a command.
func isReserved(name string) bool {
	return slices.Contains(strings.Fields("then elif fi do done until esac select coproc in ]] } time if else case for while function !"), name)
}

// options takes the leading options, and returns their letters. In long is the
// letter of each long option, and valued holds the letters that take a value.
func options(args []word, long map[string]string, valued string) (letters string, rest []word) {
	for len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		option := args[0].text
		args = args[1:]
		if option == "--" {
			break
		}
		given, hasValue := option[1:], false
		if name, isLong := strings.CutPrefix(option, "--"); isLong {
			name, _, hasValue = strings.Cut(name, "=")
			given = long[name]
		} else if i := strings.IndexAny(given, valued); i >= 0 {
			given, hasValue = given[:i+1], i+1 < len(given)
		}
		if strings.ContainsAny(given, valued) && !hasValue && len(args) > 0 {
			args = args[1:]
		}
		letters += given
	}
	return letters, args
}

// declare notes that the code sets a variable. One that is ever given a list is an array.
func (t *translator) declare(name string, isList bool) { t.isList[name] = t.isList[name] || isList }

func (t *translator) set(args []word) string {
	letters, args := options(args, map[string]string{
		"local": "l", "function": "f", "export": "x", "erase": "e", "query": "q", "names": "n", "show": "S", "append": "a", "prepend": "p",
	}, "")
	has := func(letter string) bool { return strings.Contains(letters, letter) }
	switch {
	case has("q"):
		return isSetTest(args)
	case has("n"):
		return "compgen -v"
	case len(args) == 0:
		return "set"
	case has("S"):
		return "declare -p " + join(args)
	case has("e"):
		return erase(args)
	}

	name, values := args[0], args[1:]
	bare, _, hasIndex := strings.Cut(name.text, "[")
	switch {
	case name.expands && !hasIndex || !syntax.ValidName(bare):
		return "declare " + name.bash + `="$(echo ` + join(values) + `)"`
	case hasIndex, has("a"): // which element is replaced is not followed, so all stay
		values = slices.Insert(values, 0, allOf(bare))
	case has("p"):
		values = append(values, allOf(bare))
	}
	if bare == "argv" {
		return "set -- " + join(values)
	}
	return t.assignment(bare, values, has("x"), has("l") || has("f"))
}

// allOf returns a word for all the values of a variable.
func allOf(name string) word {
	if name == "argv" {
		return word{bash: `"$@"`, isMany: true}
	}
	return word{bash: `"${` + name + `[@]}"`, isMany: true}
}

func (t *translator) assignment(name string, values []word, exported, local bool) string {
	var start string
	switch {
	case exported:
		start = "export "
	case local && t.inFunction:
		start = "local "
	}
	// The environment holds only text, and fish joins a PATH with colons for it.
	if strings.HasSuffix(name, "PATH") || exported && len(values) == 1 {
		t.declare(name, false)
		return start + name + "=" + joinWith(values, ":")
	}
	t.declare(name, len(values) != 1 || values[0].isMany)
	if t.isList[name] {
		return start + name + "=(" + join(values) + ")"
	}
	return start + name + "=" + values[0].bash
}

// isSetTest translates set -q, as a test whose answer is not known. The words that expand stay, since they may run something.
func isSetTest(args []word) string {
	return `test -n "$fish_query"` + joinWith(slices.DeleteFunc(args, func(w word) bool { return !w.expands }), "")
}

func erase(args []word) string {
	if args[0].text == "argv[1]" {
		return "shift"
	}
	args = slices.DeleteFunc(args, func(w word) bool { return !w.expands && !syntax.ValidName(w.text) })
	return "unset " + join(args)
}

func (t *translator) read(args []word) string {
	letters, names := options(args, map[string]string{
		"list": "a", "array": "a", "prompt": "p", "prompt-str": "P", "right-prompt": "R", "command": "c", "nchars": "n", "delimiter": "d",
	}, "pPRcnd")
	isList := strings.Contains(letters, "a")
	for _, name := range names {
		t.declare(name.text, isList)
	}
	separator := `$' \t'`
	if i := slices.IndexFunc(args, func(w word) bool { return w.text == "-d" || w.text == "--delimiter" }); i >= 0 && i+1 < len(args) {
		separator = args[i+1].bash
	}
	if isList {
		return "IFS=" + separator + " read -ra " + join(names)
	}
	return "IFS=" + separator + " read -r " + join(names)
}
