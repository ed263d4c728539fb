package analyze

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

func (in *interp) setArguments(args []effect.Word) {
	v := array(program.Texts(args))
	v.from = args
	for _, w := range args {
		for _, name := range in.revealedIn(w.Place) {
			if v.revealsByText == nil {
				v.revealsByText = make(map[string][]string)
			}
			if !slices.Contains(v.revealsByText[w.Text], name.Text) {
				v.revealsByText[w.Text] = append(v.revealsByText[w.Text], name.Text)
			}
		}
	}
	v.attrs = in.certainty()
	if !allKnown(v.items) {
		v.attrs = guessed // an unknown argument may be none, or many
	}
	in.set(keyArguments, v)
}

func (in *interp) shift(c *program.Call) outcome {
	v := in.lookup(keyArguments)
	if !effect.IsKnown(c.Operand(0)) {
		n, _ := in.choose(len(v.items) + 1)
		v.items = v.items[n:]
	} else if n := numberOperand(c, 1); 0 <= n && n <= len(v.items) {
		v.items = v.items[n:]
	}
	v.used, v.attrs = nil, v.attrs|in.certainty()
	in.set(keyArguments, v)
	return in.either()
}

// getopts takes the next option. OPTIND's second item is the letters already taken from a cluster such as -nv.
func (in *interp) getopts(c *program.Call) outcome {
	if len(c.Operands) < 2 {
		return in.either()
	}
	all, position := in.use(keyArguments), in.use("OPTIND")
	in.fx.UseArguments(all.items, effect.Place{})
	in.noteInputs(c.Place, parameter{from: all.from})
	spec, name := c.Operands[0].Text, in.target(c.Operands[1])
	next, err := strconv.Atoi(cmp.Or(position.first(), "1"))
	args := all.items[max(0, min(next-1, len(all.items))):]
	taken, inCluster := position.at("1")
	hasMoved := inCluster && (len(args) == 0 || !strings.HasPrefix(args[0], "-"+taken) || args[0] == "-"+taken)
	if err != nil || next < 1 || hasMoved || len(c.Operands) > 2 || !effect.IsKnown(spec) || in.hasGuessed() {
		return in.anyOption(c, all.items)
	}
	if len(args) == 0 || len(args[0]) < 2 || args[0][0] != '-' || args[0] == "--" {
		in.assignText(name, "?")
		in.set("OPTIND", text(strconv.Itoa(next+bit(len(args) > 0 && args[0] == "--"))))
		return in.branch(truth.No)
	}
	cluster := args[0][1+len(taken):]
	letter, rest, argument := cluster[:1], cluster[1:], ""
	switch takesValue := strings.Contains(spec, letter+":"); {
	case letter == ":" || !strings.Contains(spec, letter):
		letter, argument = "?", letter
	case takesValue && rest != "":
		argument, rest = rest, ""
	case takesValue && len(args) > 1:
		argument, next = args[1], next+1
	case takesValue && spec[0] == ':':
		letter, argument = ":", letter
	case takesValue:
		letter = "?"
	}
	in.assignText(name, letter)
	in.assignText(target{name: "OPTARG"}, argument)
	if rest == "" {
		in.set("OPTIND", text(strconv.Itoa(next+1)))
	} else {
		in.set("OPTIND", value{shape: scalar, items: []string{strconv.Itoa(next), taken + cluster[:1]}})
	}
	return in.branch(truth.Yes)
}

// anyOption is getopts where it cannot be followed. The option is any letter, and its value any of the arguments.
func (in *interp) anyOption(c *program.Call, args []string) outcome {
	values := binding{text("")}
	for _, arg := range args {
		if isFlag(arg) {
			arg = arg[2:] // -fVALUE
		}
		values = values.union(binding{text(arg)})
	}
	in.assignText(in.target(c.Operands[1]), effect.Unknown)
	in.assignText(target{name: "OPTIND"}, effect.Unknown)
	for i := range values {
		values[i].from, values[i].attrs = c.Words[:1], guessed
	}
	in.bind("OPTARG", values)
	return in.either()
}
