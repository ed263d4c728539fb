package text

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// runCut knows the usual way to list variables without their values.
func runCut(c *program.Call) {
	if c.ValueText("-d") == "=" && c.ValueText("-f") == "1" && !c.Has("--complement") {
		c.HideInput()
	}
}

func cutOutput(c *program.Call) string {
	list, byField := c.Value("-f")
	delimiter := cmp.Or(c.ValueText("-d"), "\t")
	if !byField {
		list, _ = c.Value("-c")
		delimiter = ""
	}
	chosen, ok := parseRanges(list.Text)
	if !ok || program.HasHole(delimiter) || c.Has("--output-delimiter") {
		return effect.Unknown
	}
	return c.MapLines(c.Contents(c.Operands), func(line string) string {
		if byField && !strings.Contains(line, delimiter) && !c.Has("-s") {
			return line
		}
		var kept []string
		for i, part := range strings.Split(line, delimiter) {
			if chosen(i+1) != c.Has("--complement") {
				kept = append(kept, part)
			}
		}
		return strings.Join(kept, delimiter)
	})
}

// parseRanges reads a list such as 1,3-5,7- into a test of whether it holds a number.
func parseRanges(list string) (holds func(int) bool, ok bool) {
	var ranges [][2]int
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		low, lowErr := strconv.Atoi(cmp.Or(from, "1"))
		high, highErr := strconv.Atoi(cmp.Or(to, strconv.Itoa(math.MaxInt)))
		if lowErr != nil || highErr != nil {
			return nil, false
		}
		ranges = append(ranges, [2]int{low, high})
	}
	return func(n int) bool {
		return slices.ContainsFunc(ranges, func(r [2]int) bool { return r[0] <= n && n <= r[1] })
	}, true
}

func trOutput(c *program.Call) string {
	if len(c.Operands) == 0 || program.HasHole(program.Join(c.Operands).Text) {
		return effect.Unknown
	}
	from, to := characterSet(c.Operands[0].Text), characterSet(c.Operands[len(c.Operands)-1].Text)
	if c.Has("-c") {
		from = asciiWhere(func(b byte) bool { return strings.IndexByte(from, b) < 0 })
	}
	deletes, squeezes := c.Has("-d"), c.Has("-s")
	translate := func(text string) string {
		var out []byte
		for _, b := range []byte(text) {
			i := strings.IndexByte(from, b)
			if i >= 0 && deletes {
				continue
			}
			if i >= 0 && len(c.Operands) > 1 && to != "" {
				b = to[min(i, len(to)-1)]
			}
			if !squeezes || len(out) == 0 || out[len(out)-1] != b || strings.IndexByte(to, b) < 0 {
				out = append(out, b)
			}
		}
		return string(out)
	}
	// Where only the ends of lines change, a list of files stays as it is.
	keepsNames := strings.Trim(from, "\r\n\x00") == ""
	var out strings.Builder
	for text := c.Input(); text != ""; {
		known := effect.KnownPrefix(text)
		out.WriteString(translate(known))
		hole := text[len(known):min(len(known)+len(effect.Unknown), len(text))]
		text = text[len(known)+len(hole):]
		if hole != "" && !keepsNames {
			hole = c.MapList(hole, translate)
		}
		out.WriteString(hole)
	}
	return out.String()
}

// characterSet spells out the ranges and classes in one of tr's sets.
func characterSet(set string) string {
	const longest = 1024
	var out []byte
	for set = escape.Decode(set[:min(len(set), longest)], escape.Format); set != "" && len(out) < longest; {
		class, rest, closed := strings.Cut(set, ":]")
		switch {
		case closed && strings.HasPrefix(class, "[:"):
			out = append(out, asciiWhere(func(b byte) bool { return pick.Match("["+class+":]]", string(b)) })...)
			set = rest
		case len(set) > 2 && set[1] == '-':
			out = append(out, asciiWhere(func(b byte) bool { return set[0] <= b && b <= set[2] })...)
			set = set[3:]
		default:
			out, set = append(out, set[0]), set[1:]
		}
	}
	return string(out)
}

func asciiWhere(keep func(byte) bool) string {
	var out []byte
	for b := range byte(128) {
		if keep(b) {
			out = append(out, b)
		}
	}
	return string(out)
}

func base64Output(c *program.Call) string {
	text := c.Contents(c.Operands)
	switch {
	case program.HasHole(text) || c.Has("--input", "-o"):
		return effect.Unknown
	case c.Has("-d"):
		return program.Decoded(base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n")))
	}
	return base64.StdEncoding.EncodeToString([]byte(text)) + "\n"
}

func xxdOutput(c *program.Call) string {
	if !c.Has("-r") || !c.Has("-p") || len(c.Operands) > 1 {
		return effect.Unknown
	}
	return program.Decoded(hex.DecodeString(strings.Join(strings.Fields(c.Contents(c.Operands)), "")))
}
