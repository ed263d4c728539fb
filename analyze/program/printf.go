package program

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

func echoOutput(c *Call) string {
	words, end, escapes := c.Operands, "\n", false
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
	text := Join(words).Text
	if escapes {
		text = Unescape(text, EchoEscapes)
	}
	return text + end
}

func printfOutput(c *Call) string {
	if len(c.Operands) == 0 {
		return ""
	}
	format, args := c.Operands[0].Text, c.Operands[1:]
	var out strings.Builder
	for {
		left := len(args)
		args = formatOnce(&out, format, args)
		if out.Len() > MaxText {
			return effect.Unknown
		}
		if len(args) == 0 || len(args) == left {
			return out.String()
		}
	}
}

// formatOnce goes through the format once, and returns the arguments that are left.
func formatOnce(out *strings.Builder, format string, args []Word) []Word {
	next := func() (arg string) {
		if len(args) > 0 {
			arg, args = args[0].Text, args[1:]
		}
		return arg
	}
	for format != "" && out.Len() <= MaxText {
		text, directive, found := strings.Cut(format, "%")
		out.WriteString(Unescape(text, FormatEscapes))
		end := len(directive) - len(strings.TrimLeft(directive, "-+ #0123456789.*"))
		if !found || end == len(directive) {
			break
		}
		spec, verb := directive[:end], directive[end]
		format = directive[end+1:]
		for strings.Contains(spec, "*") {
			spec = strings.Replace(spec, "*", strings.ReplaceAll(next(), "*", ""), 1)
		}
		switch verb {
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
		arg = Unescape(arg, EchoEscapes)
	case 'q':
		arg = Quote(arg)
	case 'c':
		precisionText, hasPrecision = "1", true
	case 'd', 'i', 'u':
		if _, err := strconv.Atoi(arg); err != nil || hasPrecision {
			return effect.Unknown
		}
	default:
		return effect.Unknown
	}
	if spec != "" && !effect.IsKnown(arg) {
		return effect.Unknown
	}
	if precision, _ := strconv.Atoi(precisionText); hasPrecision && 0 <= precision && precision < len(arg) {
		arg = arg[:precision]
	}
	width, _ := strconv.Atoi(strings.TrimLeft(widthText, "-+ #"))
	gap := min(max(width-len(arg), 0), MaxText)
	switch {
	case strings.HasPrefix(widthText, "-"):
		return arg + strings.Repeat(" ", gap)
	case strings.HasPrefix(widthText, "0") && verb != 's':
		return strings.Repeat("0", gap) + arg
	}
	return strings.Repeat(" ", gap) + arg
}

// Quote returns s as one word of shell code.
func Quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// Escapes is one of bash's dialects of backslash escape.
type Escapes uint8

// The dialects.
const (
	EchoEscapes   Escapes = iota // echo -e and %b: octal is \0nnn, and \c ends the text
	FormatEscapes                // printf's format
	QuoteEscapes                 // $'…': also \cX and \x{…}
)

// Unescape decodes backslash escapes as bash does.
func Unescape(s string, dialect Escapes) string {
	var out []byte
	for {
		text, rest, found := strings.Cut(s, `\`)
		if !found || rest == "" {
			return string(out) + s
		}
		out = append(out, text...)
		letter := rest[0]
		s = rest[1:]
		var n int
		switch i := strings.IndexByte(`abeEfnrtv\`, letter); {
		case i >= 0:
			out = append(out, "\a\b\x1b\x1b\f\n\r\t\v\\"[i])
		case strings.IndexByte(`'"?`, letter) >= 0 && dialect != EchoEscapes:
			out = append(out, letter)
		case letter == 'c' && dialect == EchoEscapes:
			return string(out)
		case letter == 'c' && dialect == QuoteEscapes && s != "":
			out, s = append(out, s[0]&0x1f), s[1:]
		case '0' <= letter && letter <= '7':
			if letter != '0' || dialect != EchoEscapes {
				s = rest
			}
			n, s = number(s, 8, 3)
			out = append(out, byte(n))
		case letter == 'x' && dialect == QuoteEscapes && strings.HasPrefix(s, "{"):
			n, s = number(s[1:], 16, len(s))
			out, s = append(out, byte(n)), strings.TrimPrefix(s, "}")
		case letter == 'x' && startsWithDigit(s, 16):
			n, s = number(s, 16, 2)
			out = append(out, byte(n))
		case letter == 'u' && startsWithDigit(s, 16):
			n, s = number(s, 16, 4)
			out = utf8.AppendRune(out, rune(n))
		case letter == 'U' && startsWithDigit(s, 16):
			n, s = number(s, 16, 8)
			out = utf8.AppendRune(out, rune(n))
		default:
			out = append(out, '\\', letter)
		}
	}
}

// number reads at most limit digits from the start of s.
func number(s string, base, limit int) (n int, rest string) {
	for ; limit > 0 && startsWithDigit(s, base); limit-- {
		digit, _ := strconv.ParseInt(s[:1], base, 0)
		n, s = n*base+int(digit), s[1:]
	}
	return n, s
}

func startsWithDigit(s string, base int) bool {
	_, err := strconv.ParseUint(s[:min(1, len(s))], base, 0)
	return err == nil
}
