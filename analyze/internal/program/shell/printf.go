package shell

import (
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

func echoOutput(c *program.Call) string {
	words, end, escapes := c.Operands, "\n", c.EchoDecodes
	for len(words) > 0 {
		flags, isFlag := strings.CutPrefix(words[0].Text, "-")
		if !isFlag || flags == "" || strings.Trim(flags, "neE") != "" {
			break
		}
		if strings.Contains(flags, "n") {
			end = ""
		}
		if i := strings.LastIndexAny(flags, "eE"); i >= 0 {
			escapes = flags[i] == 'e'
		}
		words = words[1:]
	}
	text := program.Join(words).Text
	if escapes {
		text = escape.Decode(text, escape.Echo)
	}
	return text + end
}

// printOutput is for zsh's print.
func printOutput(c *program.Call) string {
	if format, ok := c.Value("-f"); ok {
		return printf(format.Text, c.Operands)
	}
	between, end := " ", "\n"
	switch {
	case c.Has("-N"):
		between, end = "\x00", "\x00"
	case c.Has("-l", "-C"):
		between = "\n"
	}
	if c.Has("-n") || c.Has("-v") && !c.Has("-l") {
		end = ""
	}
	texts := make([]string, len(c.Operands))
	for i, w := range c.Operands {
		texts[i] = w.Text
		if !c.Has("-r", "-R") {
			texts[i] = escape.Decode(w.Text, escape.Echo)
		}
	}
	return strings.Join(texts, between) + end
}

func printfOutput(c *program.Call) string { return printf(c.Operand(0), c.OperandsFrom(1)) }

func printf(format string, args []effect.Word) string {
	var out strings.Builder
	for {
		left := len(args)
		args = formatOnce(&out, format, args)
		if out.Len() > program.MaxText {
			return effect.Unknown
		}
		if len(args) == 0 || len(args) == left {
			return out.String()
		}
	}
}

// formatOnce goes through the format once, and returns the arguments that are left.
func formatOnce(out *strings.Builder, format string, args []effect.Word) []effect.Word {
	next := func() (arg string) {
		if len(args) > 0 {
			arg, args = args[0].Text, args[1:]
		}
		return arg
	}
	for format != "" && out.Len() <= program.MaxText {
		text, directive, found := strings.Cut(format, "%")
		out.WriteString(escape.Decode(text, escape.Format))
		spec, rest := scan.While(directive, "-+ #0123456789.*")
		if !found || rest == "" {
			break
		}
		format = rest[1:]
		for range min(strings.Count(spec, "*"), 2) { // a width and a precision
			spec = strings.Replace(spec, "*", strings.ReplaceAll(next(), "*", ""), 1)
		}
		switch verb := rest[0]; verb {
		case '%':
			out.WriteByte('%')
		case '(': // a time
			_, format, _ = strings.Cut(format, ")T")
			next()
			out.WriteString(effect.Unknown)
		default:
			out.WriteString(formatValue(spec, verb, next()))
		}
	}
	return args
}

func formatValue(spec string, verb byte, arg string) string {
	widthText, precisionText, hasPrecision := strings.Cut(spec, ".")
	switch verb {
	case 's':
	case 'b':
		arg = escape.Decode(arg, escape.Echo)
	case 'q':
		arg = shellwords.Quote(arg)
	case 'c':
		precisionText, hasPrecision = "1", true
	case 'd', 'i', 'u':
		if _, err := strconv.Atoi(arg); err != nil || hasPrecision {
			return effect.Unknown
		}
	default:
		return effect.Unknown
	}
	if spec != "" && program.HasHole(arg) {
		return effect.Unknown
	}
	if precision, _ := strconv.Atoi(precisionText); hasPrecision && 0 <= precision && precision < len(arg) {
		arg = arg[:precision]
	}
	width, _ := strconv.Atoi(strings.TrimLeft(widthText, "-+ #"))
	gap := min(max(width-len(arg), 0), program.MaxText)
	switch {
	case strings.HasPrefix(widthText, "-"):
		return arg + strings.Repeat(" ", gap)
	case strings.HasPrefix(widthText, "0") && verb != 's':
		return strings.Repeat("0", gap) + arg
	}
	return strings.Repeat(" ", gap) + arg
}
