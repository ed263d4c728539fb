package analyze

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/secret"
)

// Reading a settings file into variables shows nothing, as long as no command
// then gives the values away. Such a read is recorded like any other. Once it is
// known where all output goes, resolveLoads turns it into a load.

// A capture is a substitution that does nothing but filter settings files, as $(grep ^KEY= .env) does.
type capture struct {
	reads  []int             // in the list of accesses
	stages []*effect.Command // all that it runs
	pipe   *effect.Pipe
	text   string // what it comes to

	// name stands for its text among a command's Vars, as if it were a variable's.
	name string
	// selects says that it picks lines, where another passes on the whole file.
	selects bool
	// isPublic says that it picks only a key that is no secret, as grep ^PORT= does.
	isPublic bool
	// taken says that its text goes to variables. If it does not, and is no
	// argument either, it goes somewhere that is not followed, and may show.
	taken bool
	// spliced says that a task runner puts name itself into the words of commands.
	spliced bool
}

// A progress is how many commands and accesses have been recorded.
type progress struct{ commands, accesses int }

func (in *interp) progress() progress { return progress{len(in.fx.Commands), len(in.fx.Accesses)} }

// noteCapture lists the substitution that has run since start, if it is a capture.
func (in *interp) noteCapture(start progress, pipe *effect.Pipe, text string, isProcess bool) {
	c := capture{stages: in.fx.Commands[start.commands:], pipe: pipe, text: text}
	for i := start.accesses; i < len(in.fx.Accesses); i++ {
		switch a := &in.fx.Accesses[i]; {
		case a.Op >= effect.Write:
			return
		case isDotenvRead(a) && !a.Settings:
			c.reads = append(c.reads, i)
		}
	}
	doesMore := func(stage *effect.Command) bool {
		// These may pick names, and then show none of their input, or print nothing at all.
		isQuiet := program.HasField("sed cut awk grep true : cd", stage.Program)
		return !isQuiet && !stage.Is(effect.Filters|effect.Prints|effect.Wraps) || stage.Is(effect.Remote)
	}
	if c.reads == nil || pipe.Shown || slices.ContainsFunc(c.stages, doesMore) {
		return
	}
	c.selects = slices.ContainsFunc(c.stages, func(stage *effect.Command) bool {
		return !stage.Has("--invert-match") && slices.ContainsFunc(stage.Words, func(w effect.Word) bool { return w.Inert })
	})
	c.isPublic = len(c.reads) == 1 && picksPublicKey(in.fx.Accesses[c.reads[0]].Command)
	c.name = in.fx.NewHole(draft.Hole{Label: pipe.Capture.Raw()})
	if !isProcess {
		in.revealed = append(in.revealed, effect.Word{Text: c.name, Place: pipe.Capture})
	}
	in.settings = append(in.settings, c)
}

func picksPublicKey(c *effect.Command) bool {
	if c == nil || c.Program != "grep" || len(c.Operands) != 2 || slices.ContainsFunc(c.Options, func(o effect.Option) bool { return o.Name != "-E" && o.Name != "-m" }) {
		return false
	}
	key, isAnchored := strings.CutPrefix(c.Operands[0].Text, "^")
	key, isWhole := strings.CutSuffix(key, "=")
	return isAnchored && isWhole && secret.IsKey(key) && secret.IsPublicName(key)
}

func isDotenvRead(a *effect.Access) bool {
	return a.Op == effect.Read && a.Tree == nil && !a.Guessed && secret.IsDotenv(path.Base(a.Path))
}

// takesSettings implements [program.World.TakesSettings].
func (in *interp) takesSettings(text string) bool {
	for i, c := range slices.Backward(in.settings) {
		if effect.IsKnown(text) || !in.spend(1) {
			break
		}
		if text == c.text || slices.Contains(strings.Fields(c.text), text) {
			in.settings[i].taken = true
			return true
		}
	}
	return false
}

// assignsCapture notes that the output of a substitution goes to a variable.
func (in *interp) assignsCapture(pipe *effect.Pipe) {
	for i := range in.settings {
		// Text that no command has printed, as in $(<.env), leaves no trace where it is passed on.
		if c := &in.settings[i]; c.pipe == pipe && len(pipe.Writers) > 0 {
			c.taken = true
		}
	}
}

// sourcesSettings records source's read of a settings file whose text is not known, and reports whether it is that.
func (in *interp) sourcesSettings(c *program.Call, file effect.Word) bool {
	if text, ok := in.world.Descriptors[file.Text]; ok {
		return !in.isTraced() && in.takesSettings(text)
	}
	if !secret.IsDotenv(path.Base(c.Realpath(file.Text))) || effect.IsKnown(c.Content(file.Text)) {
		return false
	}
	// With either option, the shell prints each line.
	c.Record(effect.Access{Op: effect.Read, Word: file, Settings: !in.isTraced() && !in.isAlwaysOn("verbose")}, true)
	return true
}

// resolveLoads makes a load of each read of settings whose values are not given away.
func (in *interp) resolveLoads() {
	var firstSource *effect.Access // what it loads lasts, so its answer serves for any later one
	for i := range in.fx.Accesses {
		switch a := &in.fx.Accesses[i]; {
		case !a.Settings:
		case a.Command.Program != "source":
			resolve(a, in.showsLoaded(in.startedBy(a.Command)))
		case firstSource == nil:
			firstSource = a
			resolve(a, in.showsLoaded(in.commandsFrom(a.Command)))
		default:
			resolve(a, firstSource.ShownBy)
		}
	}
	if in.settings == nil {
		return
	}
	showsAny := in.showsLoaded(in.fx.Commands) // a capture may be exported too
	for _, c := range in.settings {
		shownBy := in.showsCaptured(c)
		if i := slices.IndexFunc(c.stages, flow.Shown); shownBy == nil && i >= 0 {
			shownBy = c.stages[i]
		}
		isArgument := len(c.pipe.Readers) > 0 && len(c.pipe.Writers) > 0
		if !c.taken && !isArgument || shownBy != nil && !in.isUsed(c) {
			continue // it is read only to be shown
		}
		if c.isPublic {
			shownBy = nil
		}
		shownBy = cmp.Or(shownBy, showsAny)
		for _, i := range c.reads {
			resolve(&in.fx.Accesses[i], shownBy)
		}
	}
}

func resolve(a *effect.Access, shownBy *effect.Command) {
	a.Settings, a.ShownBy = true, shownBy
	if shownBy == nil {
		a.Op = effect.Load
	}
}

// showsLoaded returns the first of the commands that gives away a variable which a settings file may have set.
func (in *interp) showsLoaded(commands []*effect.Command) *effect.Command {
	for _, c := range commands {
		// A script that logs a variable has an author who meant it to, unless this call wrote it.
		origin := c.Place.Origin()
		inScript := origin != nil && !origin.View.Changed(origin.Path)
		isLoaded := func(v effect.Word) bool {
			_, inEnvironment := in.environ(v.Text)
			isInherited := inEnvironment || in.unknowns[v.Text] != "" || program.HasField("printenv declare typeset", c.Program)
			isKeyLike := syntax.ValidName(v.Text) && (v.Text == strings.ToUpper(v.Text) || c.Program == "printenv")
			return isInherited && (secret.IsName(v.Text) || !inScript && isKeyLike && !secret.IsPublicName(v.Text))
		}
		isQuoted := func(v effect.Word) bool {
			return !inScript && secret.IsName(v.Text) && isLoaded(v) && (in.quotes(c, v) || in.echoesInError(c, v))
		}
		if slices.ContainsFunc(c.Vars, isQuoted) || (c.Is(effect.ShowsEnv) || slices.ContainsFunc(flow.PrintedVars(c), isLoaded)) && in.givesAway(c) {
			return c
		}
	}
	return nil
}

// commandsFrom returns c and the commands after it.
func (in *interp) commandsFrom(c *effect.Command) []*effect.Command {
	in.spend(len(in.fx.Commands) / commandsPerStep)
	return in.fx.Commands[max(slices.Index(in.fx.Commands, c), 0):]
}

// commandsPerStep is how many commands a scan passes for one step of work.
const commandsPerStep = 64

// startedBy returns c and all that it starts, which follow it.
func (in *interp) startedBy(c *effect.Command) []*effect.Command {
	commands := in.commandsFrom(c)
	for i, next := range commands {
		for next != nil && next != c {
			next = next.Parent
		}
		if next == nil {
			return commands[:i]
		}
	}
	return commands
}

// givesAway reports whether c's output is shown, sent, or saved anywhere but in another settings file.
func (in *interp) givesAway(c *effect.Command) bool {
	return flow.Shown(c) || flow.Sent(c) || in.spend(len(in.fx.Accesses)/commandsPerStep) &&
		flow.Saves(&in.fx.Effects, c, func(file string) bool { return !secret.IsDotenv(path.Base(file)) })
}

// quotes reports whether c takes the variable into a message, or into a pattern or program for its output.
func (in *interp) quotes(c *effect.Command, v effect.Word) bool {
	i := wordWith(c, v)
	if i < 0 || isTest(c) || c.Is(effect.Wraps) {
		return false
	}
	if c.Is(effect.Filters | effect.Prints) {
		return in.givesAway(c)
	}
	return c.Words[i].Inert
}

// echoesInError reports whether c takes a variable for a name or a number. No secret
// is one, so c would fail, and quote it in its error.
func (in *interp) echoesInError(c *effect.Command, v effect.Word) bool {
	const programs = "cd pushd sleep date seq expr kill which type basename dirname realpath readlink stat"
	i := wordWith(c, v)
	switch {
	case i < 0 || c.Is(effect.Wraps):
		return false
	case isTest(c):
		return slices.ContainsFunc(c.Words, func(w effect.Word) bool { return program.HasField("-eq -ne -lt -le -gt -ge", w.Text) })
	}
	namesFile := func(a effect.Access) bool {
		return a.Command == c && a.Word.Place == c.Words[i].Place && a.Op != effect.Load && !a.Guessed
	}
	// The URL of a database may well be a file's name.
	return program.HasField(programs, c.Program) ||
		!strings.HasSuffix(v.Text, "_URL") && in.spend(len(in.fx.Accesses)/commandsPerStep) && slices.ContainsFunc(in.fx.Accesses, namesFile)
}

// wordWith returns the index of the word of c in which a variable is used, or -1.
func wordWith(c *effect.Command, v effect.Word) int {
	return slices.IndexFunc(c.Words, func(w effect.Word) bool { return w.Place.Holds(v.Place) })
}

func isTest(c *effect.Command) bool { return c.Program == "test" || c.Program == "[" }

// showsCaptured returns a command that gives away the text of a capture.
func (in *interp) showsCaptured(captured capture) *effect.Command {
	for c, v := range in.uses(captured) {
		switch {
		case isTest(c) || c.Program == "read" || c.Is(effect.Wraps):
		case wordWith(c, v) < 0 && !c.Here.Holds(v.Place) && !c.Is(effect.Traces): // a word of the wrapper that started it
		case c.Is(effect.Filters | effect.Prints):
			if in.givesAway(c) {
				return c
			}
		case !captured.selects, in.quotes(c, v), in.echoesInError(c, v), flow.Sends(c, v.Place):
			return c
		case slices.ContainsFunc(in.fx.Sources, func(code *effect.Source) bool { return code.Parent.Holds(v.Place) }):
			return c
		}
	}
	return nil
}

// isUsed reports whether any command does more with a capture than print or test it.
func (in *interp) isUsed(captured capture) bool {
	for c := range in.uses(captured) {
		if !c.Is(effect.Prints|effect.Filters) && !isTest(c) {
			return true
		}
	}
	return false
}

// uses yields each command that gets the text of a capture, and where.
func (in *interp) uses(captured capture) iter.Seq2[*effect.Command, effect.Word] {
	return func(yield func(*effect.Command, effect.Word) bool) {
		if !in.spend(len(in.fx.Commands) / commandsPerStep) {
			return
		}
		for _, c := range in.fx.Commands {
			words := c.Vars
			if captured.spliced {
				words = c.Words
			}
			for _, v := range words {
				if strings.Contains(v.Text, captured.name) && !yield(c, v) {
					return
				}
			}
		}
	}
}
