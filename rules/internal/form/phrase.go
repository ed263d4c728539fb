package form

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
	"github.com/bulkhead/bulkhead/internal/flow"
)

// A Phrase is a command or a query, written out to stand for all that say at
// least as much. Once it is parsed, it is safe for concurrent use.
type Phrase struct {
	text    string
	program string // its first word; nothing matches unless that runs

	once   sync.Once
	stages []*stage // each must match some command
}

// A stage is one command of a phrase.
type stage struct {
	Form
	from *stage // the stage whose output it must read
}

// Parse makes p stand for the source. It reports false for text that is not made of commands, such as "> /dev/sda".
func (p *Phrase) Parse(source string) bool {
	text := strings.TrimSpace(source)
	first := text[:strings.IndexAny(text+" ", " \t\n|;&")]
	if first == "" || first[0] == '-' || strings.Contains(first, "=") || strings.ContainsAny(text, "<>(){}`$#\\") {
		return false
	}
	unfinished := strings.Count(text, `'`)%2 != 0 || strings.Count(text, `"`)%2 != 0 || strings.ContainsAny(text[len(text)-1:], "|&")
	if unfinished {
		return false
	}
	p.text, p.program = source, path.Base(first)
	return true
}

// read reads the phrase by the grammar that commands are read by.
func (p *Phrase) read(home string) []*stage {
	p.once.Do(func() {
		fx := analyze.Bash(p.text, analyze.Config{Dir: "/", Home: home, Env: []string{"HOME=" + home}})
		stages := make(map[*effect.Command]*stage)
		for _, c := range fx.Commands {
			if !effect.IsKnown(c.Name) {
				continue // the code that a piped shell would run
			}
			s := &stage{Form: formOf(c, fx.Accesses), from: stages[nearestWriter(c)]}
			if c.Parent != nil {
				s.Under = c.Parent.Name
			}
			stages[c] = s
			// A wrapper or a writer is asked for by the stage that it leads to.
			p.stages = append(slices.DeleteFunc(p.stages, func(old *stage) bool { return old == s.from || old == stages[c.Parent] }), s)
		}
	})
	return p.stages
}

const shells = "sh|bash|zsh|dash|ksh|ash"

// formOf returns the form of the commands that say at least what c says.
func formOf(c *effect.Command, accesses []effect.Access) Form {
	word := strings.NewReplacer(" ", "?", "\t", "?", "\n", "?", "|", "?").Replace
	f := Form{Program: programsLike(c.Name, c.In != nil)}
	sub := slices.Clone(c.Sub)
	for i, w := range c.Operands {
		switch text := word(w.Text); {
		case text == "":
		case i == 0 && ascii.IsLetter(text[0]) && !strings.ContainsAny(text, "./=*") && (len(c.Sub) > 0 || !namesFile(w, accesses)):
			sub = append(sub, text)
		case strings.HasSuffix(text, "="):
			f.Operands += " " + text + "*"
		case strings.HasSuffix(text, "/"):
			f.Operands += " " + path.Clean(text)
		default:
			f.Operands += " " + text
		}
	}
	f.Sub = strings.Join(sub, " ")
	for _, o := range c.Options {
		f.Flags += " " + word(o.Name)
		if o.HasValue {
			f.Flags += "=" + word(o.Value.Text)
		}
	}
	return f
}

// namesFile reports whether the word is known to name a file, and so no subcommand.
func namesFile(w effect.Word, accesses []effect.Access) bool {
	return slices.ContainsFunc(accesses, func(a effect.Access) bool { return a.Word.Place == w.Place && !a.Guessed })
}

// programsLike returns the programs that a phrase means by name: mkfs is
// mkfs.ext4 too, and a shell that is piped into is any shell.
func programsLike(name string, piped bool) string {
	if piped && AnyOf(shells, name) {
		return shells
	}
	return name + "|" + name + ".*"
}

func (s *stage) matches(fx *effect.Effects, c *effect.Command) bool {
	if c.Is(effect.Function) || !s.Matches(c) {
		return false
	}
	if s.from == nil {
		return true
	}
	from := func(writer *effect.Command) bool { return s.from.matches(fx, writer) }
	if isFedBy(c, from) {
		return true
	}
	// bash <(curl …) and bash -c "$(curl …)" are the same flow.
	for i := range fx.Gaps[:min(len(fx.Gaps), maxGaps)] {
		if g := &fx.Gaps[i]; g.Command != nil && (g.Command == c || g.Command.Parent == c) && comesFrom(g, from) {
			return true
		}
	}
	return false
}

// maxGaps bounds the search for a command's gap. A call with more is stopped for those.
const maxGaps = 64

// IsStartedBy reports whether c runs the phrase's first word. Unless a command does, nothing matches.
func (p *Phrase) IsStartedBy(c *effect.Command) bool {
	rest, ok := strings.CutPrefix(c.Name, p.program)
	return ok && (rest == "" || rest[0] == '.') || isWildcard(p.program) && AnyOf(p.program, c.Name)
}

// IsCommand reports whether the phrase can match anything but a query.
func (p *Phrase) IsCommand(home string) bool { return len(p.read(home)) > 0 }

// Find returns the commands that match the phrase's last stage, if every stage has a match.
func (p *Phrase) Find(fx *effect.Effects, home string) (found []*effect.Command) {
	for _, s := range p.read(home) {
		found = nil
		for _, c := range fx.Commands {
			if s.matches(fx, c) && !c.Is(effect.DryRun) {
				found = append(found, c)
			}
		}
		if found == nil {
			break
		}
	}
	return found
}

// IsIn reports whether a query says the phrase.
func (p *Phrase) IsIn(q *effect.Query) bool {
	statements := analyze.Query(q.Language, p.text).Statements
	return len(statements) == 1 && says(q, statements[0])
}

// says reports whether a statement holds the words in a row. In SQL and Redis a
// lone word must come first, or it could be the name of a column or a key.
func says(q *effect.Query, words []string) bool {
	return slices.ContainsFunc(q.Statements, func(tokens []string) bool {
		if len(words) == 1 && q.Language != effect.Mongo {
			return tokens[0] == words[0]
		}
		return strings.Contains(" "+strings.Join(tokens, " ")+" ", " "+strings.Join(words, " ")+" ")
	})
}

// comesFrom reports whether the unknown part is, at any remove, the output of such a command.
func comesFrom(g *effect.Gap, such func(*effect.Command) bool) bool {
	return slices.ContainsFunc(g.From, func(c *effect.Command) bool { return such(c) || isFedBy(c, such) })
}

// isFedBy reports whether the output of such a command reaches c's input.
func isFedBy(c *effect.Command, such func(*effect.Command) bool) bool {
	for writer := range flow.Upstream(c) {
		if such(writer) {
			return true
		}
	}
	return false
}
