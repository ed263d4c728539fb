package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/query"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// Word is one argument.
type Word = effect.Word

// HasHole reports whether part of the text is not known.
func HasHole(text string) bool { return !effect.IsKnown(text) }

// A Call is one run of a program. Its methods record what the program does.
type Call struct {
	*effect.Command
	*World

	File   string     // the program's file, if it is named by a path or may be the call's own
	View   paths.View // the disk so far; a change replaces it
	Stdin  string     // see [Call.Input]
	Dashes int        // how many operands came before "--", or -1

	// Env changes the environment of what it starts: "NAME=value" sets,
	// "NAME" unsets, and "" clears it.
	Env []string
	// ShellOptions names the options of set -o and shopt that a shell it starts has on.
	ShellOptions []string
	// Away runs what it starts on another machine, where local paths mean nothing.
	Away bool
	// EchoDecodes says that it is the echo of a shell which takes -e for granted.
	EchoDecodes bool

	// EnvFiles are the settings files that it loads once Run is over.
	EnvFiles []Word

	// OnSuccess, if set, changes the disk only for what runs if the command succeeds.
	OnSuccess func(paths.View) paths.View

	// Output, which starts as the entry's, may be replaced by Run.
	Output func(*Call) string

	passesStatus   bool   // see [Entry.PassesStatus]
	children       int    // how many processes it has started
	unknownContent string // see [Call.UnknownContent]
}

// Ended records that a process which c started is over. Were it to succeed, the disk would be as in ifSuccessful.
func (c *Call) Ended(ifSuccessful paths.View) {
	c.children++
	after := c.View
	if !c.passesStatus || c.Away || ifSuccessful == after {
		return
	}
	c.OnSuccess = func(v paths.View) paths.View {
		if c.children == 1 && v == after {
			return ifSuccessful
		}
		return v
	}
}

// IfSuccessful adds a change to those that hold only where the command succeeds.
func (c *Call) IfSuccessful(change func(paths.View) paths.View) {
	if earlier := c.OnSuccess; earlier != nil {
		c.OnSuccess = func(v paths.View) paths.View { return change(earlier(v)) }
	} else {
		c.OnSuccess = change
	}
}

// Run works out what the command in c.Words does.
func (c *Call) Run() {
	if c.File != "" && c.runFile(c.Words[0].With(c.File)) {
		return
	}
	r := c.parse()
	if r.help || !c.Is(effect.Known) && c.runOtherSpelling() {
		return
	}
	// Entries look through the options for each operand.
	if len(c.Options)*len(c.Operands) > MaxText {
		c.Gap(effect.TooLarge, c.Words[0], "one command has too many options and operands")
		return
	}
	p := r.entry()
	if p.Run != nil && !c.Spend(len(c.Options)*len(c.Options)/16) { // and for each option
		return
	}
	c.passesStatus = p.PassesStatus
	c.runHelpers(r.levels[0].HelperVars)
	r.act()
	for _, level := range r.levels {
		if level.First != nil {
			level.First(c)
		}
	}
	if p.Run != nil {
		p.Run(c)
	}
	if known := c.Is(effect.Known); r.levels[0].Generates || !known {
		c.MayGenerate(c.Name, c.Words[1:], known)
	}
	for _, file := range c.EnvFiles {
		c.LoadSettings(file)
	}
	// An unlisted --dry-run is believed, but too late to hide what the roles record.
	if r.saysDry {
		c.Traits |= effect.DryRun
	}
}

// Parse fills in the command's name, options and operands, and does nothing else.
func (c *Call) Parse() { c.parse() }

func (c *Call) parse() reader {
	c.Dashes = -1
	p := c.identify(c.Words[0].Text)
	if p != nil {
		c.Traits |= effect.Known
	}
	r := reader{c: c, rest: c.Words[1:], levels: make([]*Entry, 0, 3)}
	r.enter(cmp.Or(p, &unlisted))
	r.read()
	c.Output = r.entry().Output
	return r
}

// Chdir moves the command, and what it starts, to another directory, unless the system refuses its name.
func (c *Call) Chdir(w Word) {
	if w.Text != "" && max(len(c.Dir), len(w.Text)) < pathname.Max {
		c.Dir = c.Realpath(w.Text)
	}
}

// Prose marks one of the command's words as text that nothing runs.
func (c *Call) Prose(w Word) {
	for _, words := range [...][]Word{c.Words, c.Operands} {
		// Words are in the order of their places, but for one that xargs adds.
		i, _ := slices.BinarySearchFunc(words, w.Place.Start, func(x Word, start int) int { return x.Place.Start - start })
		for ; i < len(words) && words[i].Place == w.Place && !words[i].Inert; i++ {
			// Of several words from one expansion, the others may be live.
			words[i].Inert = strings.HasSuffix(words[i].Text, w.Text)
			if words[i].Inert {
				break
			}
		}
	}
}

// Query records text that the command sends to a database.
func (c *Call) Query(language effect.Language, w Word) {
	if w.Text != "" {
		q := effect.Query{Language: language, Text: c.Effects.Force(w.Text), Place: w.Place, Command: c.Command}
		query.Read(&q)
		c.Effects.Queries = append(c.Effects.Queries, q)
	}
}

// Gap records something about the command that could not be worked out.
func (c *Call) Gap(kind effect.GapKind, w Word, detail string) {
	c.Effects.Gaps = append(c.Effects.Gaps, effect.Gap{
		Kind: kind, Detail: detail, Place: w.Place, Command: c.Command, From: c.Effects.Producers(w.Text),
	})
}
