package analyze

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/flow"
)

// unread returns the part of an input that read has not taken.
func (in *interp) unread(from *input) string {
	if from.key == "" {
		return from.text
	}
	offset, _ := strconv.Atoi(in.chosen(from.key).first())
	return from.text[offset:]
}

// hasRead reports whether any open input has been read further since then.
func (in *interp) hasRead(then *table) bool {
	for d := in.inputs; d != nil; d = d.older {
		if d.to != nil && d.to.key != "" && !then.get(d.to.key).equal(in.vars.get(d.to.key)) {
			return true
		}
	}
	return false
}

// records prepares the input of read or mapfile, and returns it with the delimiter.
// The input is nil if nothing is known of it.
func (in *interp) records(c *program.Call) (*input, string) {
	if !c.Place.Holds(c.Here) { // a here-string of its own is as certain as its words
		in.guess()
	}
	delimiter := "\n"
	if w, ok := c.Value("-d"); ok {
		delimiter = cmp.Or(w.Text, "\x00")[:1]
	}
	from := in.input(cmp.Or(c.ValueText("-u"), "0"))
	switch {
	case from == nil:
	case from.pipe != nil && len(from.pipe.Writers) > 0:
		in.noteInput(c.Place, effect.Word{Place: from.pipe.Writers[0].Place})
	default:
		in.noteInput(c.Place, effect.Word{Place: from.here})
	}
	if from != nil && from.key == "" {
		from.key = keyInput + strconv.Itoa(in.steps)
		from.text = in.bounded(in.expandListRecords(in.fx.Force(from.text), delimiter))
	}
	return from, delimiter
}

func (in *interp) expandListRecords(s, delimiter string) string {
	if effect.IsKnown(s) {
		return s
	}
	var b strings.Builder
	for record := range strings.SplitAfterSeq(s, delimiter) {
		for _, spelled := range in.expandList(record) {
			b.WriteString(spelled)
		}
	}
	return b.String()
}

// read takes one record. On known input it is known to succeed or fail, so that
// a loop around it sees each line once.
func (in *interp) read(c *program.Call) outcome {
	from, delimiter := in.records(c)
	width, limited := c.Value("-n")
	most, err := strconv.Atoi(width.Text)
	if from == nil || c.Has("-N") || limited && (err != nil || most < 1 || !effect.IsKnown(from.text)) {
		in.assignFields(c, effect.Unknown)
		return in.either()
	}
	if from.text == "" {
		in.assignFields(c, "")
		failed := in.state
		in.assignFields(c, noItem)
		return outcome{in.atMost(unexpected), failed}
	}
	rest := in.unread(from)
	record, after, complete := strings.Cut(rest, delimiter)
	if limited && most < len(record) {
		record, after, complete = rest[:most], rest[most:], true
		in.fx.HideDerived(rest, record)
	}
	if (in.steps > loopSteps || in.skimming()) && after != "" {
		if !in.skimming() {
			in.tooMany(c.Place)
		}
		record, after = effect.Unknown, ""
	}
	before := in.state
	in.set(from.key, text(strconv.Itoa(len(from.text)-len(after))))
	if !c.Has("-r") {
		record = unescape(record)
	}
	in.assignFields(c, record)
	if !effect.IsKnown(record) {
		return outcome{in.state, in.join(before, in.state)}
	}
	return in.decided(complete)
}

// assignFields shares a record among read's variables.
func (in *interp) assignFields(c *program.Call, record string) {
	from := in.revealedIn(c.Here)
	if c.In != nil {
		from = flow.Vars(c.In)
	}
	if len(c.Operands) == 0 && !c.Has("-a") {
		in.assignItem(target{name: "REPLY"}, effect.Word{Text: record, Place: c.Place}, from)
		return
	}
	ifs := in.ifs()
	isSpace := func(r rune) bool { return r <= ' ' && strings.ContainsRune(ifs, r) }
	record = strings.TrimFunc(record, isSpace)
	in.maskFields(record, ifs)
	if name, ok := c.Value("-a"); ok {
		var items []string
		for record != "" {
			var item string
			item, record, _ = cutField(record, ifs)
			items = append(items, item)
		}
		in.store(c.Place, name.Text, in.derivedFrom(array(items), from), 0)
		return
	}
	for i, name := range c.Operands {
		field, rest, _ := cutField(record, ifs)
		if i == len(c.Operands)-1 && rest != "" {
			field = record
		}
		in.assignItem(in.target(name), effect.Word{Text: field, Place: c.Place}, from)
		// Unknown text may hold the other fields too.
		if rest == "" && !effect.IsKnown(field) && !in.world.IsList(field) {
			rest = effect.Unknown
		}
		record = rest
	}
}

func (in *interp) mapfile(c *program.Call) outcome {
	from, delimiter := in.records(c)
	items := []string{effect.Unknown}
	if from != nil {
		items = nil
		for record := range strings.SplitAfterSeq(in.unread(from), delimiter) {
			if c.Has("-t") || delimiter == "\x00" {
				record = strings.TrimSuffix(record, delimiter)
			}
			if in.spend(1) && record != "" {
				items = append(items, record)
			}
		}
		if n := c.IntValue("-s", 0); n > 0 && effect.IsKnown(from.text) {
			items = items[min(n, len(items)):]
		}
	}
	in.store(c.Place, in.referent(cmp.Or(c.Operand(0), "MAPFILE")), array(items), 0)
	if callback, ok := c.Value("-C"); ok {
		return in.within(c, func() outcome { return in.run(c.Code(callback)) })
	}
	return in.either()
}
