package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/secret"
)

// LoadSettings records that variables are taken from a file, for the command and what it starts.
func (c *Call) LoadSettings(file Word) {
	if text, ok := c.Descriptors[file.Text]; ok {
		c.TakesSettings(text)
	}
	c.Record(effect.Access{Op: effect.Read, Word: file, Settings: true}, true)
}

// LoadsInput is the Run of a program that takes settings from its standard input, and does not show them.
func LoadsInput(c *Call) {
	feeds := []*effect.Command{c.Command}
	for wrapper := c.Parent; wrapper != nil && wrapper.Place.Source == c.Place.Source; wrapper = wrapper.Parent {
		feeds = append(feeds, wrapper) // which has the redirect
	}
	for up := range flow.Upstream(c.Command) {
		writes := func(a effect.Access) bool { return a.Command == up && a.Op >= effect.Write }
		if !up.Is(effect.Filters|effect.Wraps) || slices.ContainsFunc(c.Effects.Accesses, writes) {
			return
		}
		feeds = append(feeds, up)
	}
	for i := range c.Effects.Accesses {
		a := &c.Effects.Accesses[i]
		if a.Op == effect.Read && a.Tree == nil && secret.IsDotenv(path.Base(a.Path)) && slices.Contains(feeds, a.Command) {
			a.Op = effect.Load
		}
	}
}

// Send records that the word goes to another machine as data. Text that only logs in is not that.
func (c *Call) Send(w Word) {
	c.Data = append(c.Data, w.Place)
	for _, from := range c.Effects.Producers(w.Text) {
		if from.Out != nil {
			from.Out.Sent = true
		}
	}
}

// SendFile is [Call.Send] for what the call itself has put in a file. "-" is standard input.
func (c *Call) SendFile(name string) {
	switch text, isDescriptor := c.Descriptors[name]; {
	case name == "-" || name == "/dev/stdin":
		SendInput(c)
	case isDescriptor:
		c.Send(Word{Text: text})
	case c.View.Changed(c.Realpath(name)):
		texts, _ := c.View.ReadFile(c.Path(name), MaxText)
		c.Send(Word{Text: strings.Join(texts, "")})
	}
}

// SendInput is the Run of a program that sends its standard input to another machine.
func SendInput(c *Call) {
	if c.In != nil {
		c.In.Sent = true
	}
	c.Send(Word{Text: c.Stdin, Place: c.Here})
	if file := c.OpenFile("0"); file != "" && file != "/dev/stdin" {
		c.SendFile(file)
	}
}

// namesEnvFile reports whether w is the value of an option such as --env-file, which many programs have.
func (c *Call) namesEnvFile(w Word) bool {
	const options = "--env-file --envfile --env_file --envFile --dotenv --dotenv-path --env-path --secret-file"
	i := slices.IndexFunc(c.Words[:min(len(c.Words), 64)], func(word Word) bool { return word.Place.Holds(w.Place) })
	if i < 1 {
		return false
	}
	option, _, _ := strings.Cut(c.Words[i].Text, "=")
	return HasField(options, option) || HasField(options, c.Words[i-1].Text)
}
