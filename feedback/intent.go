package feedback

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

const (
	stopAndAsk = "Stop and ask the user, and do not try to reach the same end another way."
	noDetour   = "Without it, do not try to reach the same end another way."
)

// remedyFor decides what the agent was after, and how it can carry on.
func (r *Report) remedyFor(f *rules.Finding) remedy {
	own := capital(sentence(oneLine(f.Advice)))
	stop := stopAndAsk
	if f.Decision == rules.Ask {
		stop = noDetour
	}
	switch {
	case f.Category == rules.Error:
		return remedy{fallback: cmp.Or(own, "Tell the user the cause, and do not try to get around the guard.")}
	case f.Category == rules.Limit:
		return remedy{fallback: cmp.Or(own, "Split it into smaller calls, or narrow what it covers.")}
	case f.Category == rules.Syntax:
		return remedy{fallback: cmp.Or(own, "Write it in plainer bash, and try again.")}
	case f.Category == rules.Unresolved:
		return remedy{offers: readFirst(r.downloadBehind(f)), fallback: cmp.Or(own, "Spell out the program and its paths, so that they can be checked.")}
	case f.Fixed && !f.Swept:
		return remedy{fallback: cmp.Or(own, stop)}
	case r.inProse(commandOf(f)):
		return remedy{
			guidance: "Backticks run a command even in double quotes, and in a here-document whose delimiter is not quoted.",
			offers:   offering("If you meant them as text, escape them", escapeBackticks(commandOf(f).Out.Capture)),
			fallback: "If you meant them as text, use single quotes. Otherwise stop and ask the user.",
		}
	case f.Category.IsPath() && !dropsEveryChange(f):
		return r.pathRemedy(f, stop)
	}
	if offers := r.gentler(f); len(offers) > 0 {
		// The rule's own advice would name the gentler command even where it is blocked too.
		return remedy{offers: offers, fallback: stop}
	}
	return remedy{fallback: cmp.Or(own, stop)}
}

// dropsEveryChange reports whether f comes from git reset --hard, which
// names no path and so can leave none out.
func dropsEveryChange(f *rules.Finding) bool {
	c := commandOf(f)
	return c != nil && c.Name == "git" && c.Has("--hard")
}

// inProse reports whether c is in backticks among other words, where an agent
// that writes Markdown did not mean to run it.
func (r *Report) inProse(c *effect.Command) bool {
	if c == nil || c.Out == nil || !strings.HasPrefix(c.Out.Capture.Raw(), "`") {
		return false
	}
	at := c.Out.Capture
	around := func(p effect.Place) bool {
		return p.Source == at.Source && p.Contains(at.Span) && strings.Count(p.Raw(), " ") > strings.Count(at.Raw(), " ")
	}
	return slices.ContainsFunc(r.Effects.Commands, func(outer *effect.Command) bool {
		return around(outer.Here) && !outer.Is(effect.Wraps) ||
			slices.ContainsFunc(outer.Words, func(w effect.Word) bool { return (w.Inert || outer.Is(effect.Prints)) && around(w.Place) })
	})
}

func escapeBackticks(p effect.Place) []edit {
	return []edit{{p, strings.ReplaceAll(p.Raw(), "`", "\\`")}}
}

func (r *Report) pathRemedy(f *rules.Finding, stop string) remedy {
	a := f.Access
	wide := f.Swept || fromGlob(a.Word) || r.inLoop(a)
	switch {
	case f.Swept && a.Op >= effect.Write && r.stoppedItself(a.Command):
		return remedy{offers: r.gentler(f), fallback: stop}
	case a.Op == effect.Delete && (a.Whole || a.Moved && f.Swept):
		return remedy{fallback: stop}
	case wide && a.Op == effect.Delete:
		return remedy{offers: r.narrower(f), fallback: stop}
	case wide && a.Op != effect.List:
		return remedy{offers: r.narrower(f), fallback: "Name only the files or directories that you need, and leave out what is protected."}
	case f.Decision == rules.Ask:
		return remedy{fallback: stop}
	case f.Category == rules.ZeroAccess:
		return r.secretRemedy(f)
	case a.Moved:
		return remedy{fallback: stop}
	}
	return r.ownedRemedy(f, stop)
}

// stoppedItself reports whether a rule is against the command, whichever files it reaches.
func (r *Report) stoppedItself(c *effect.Command) bool {
	return c != nil && slices.ContainsFunc(r.Findings, func(f rules.Finding) bool { return f.Category == rules.Command && commandOf(&f) == c })
}

// inLoop reports whether the access is one of several that a variable stands for.
func (r *Report) inLoop(a *effect.Access) bool {
	return strings.Contains(a.Word.Place.Raw(), "$") && slices.ContainsFunc(r.Effects.Accesses, func(other effect.Access) bool {
		return other.Word.Place == a.Word.Place && path.Base(other.Path) != path.Base(a.Path) && other.Kind == paths.File
	})
}

// fromGlob reports whether the word is one match of a pattern.
func fromGlob(w effect.Word) bool {
	raw := w.Place.Raw()
	return strings.ContainsAny(raw, "*?[") && !strings.ContainsAny(raw, "$`") && !strings.ContainsAny(w.Text, "*?[")
}

// secretRemedy is for a call that names a zero-access file.
func (r *Report) secretRemedy(f *rules.Finding) remedy {
	switch f.Access.Op {
	case effect.Delete:
		return remedy{fallback: stopAndAsk}
	case effect.Write:
		return remedy{fallback: "Leave the file as it is. Tell the user what should change in it, and carry on."}
	case effect.List:
		return remedy{fallback: "Assume that what you were looking for is there, and carry on. If you need a name, ask the user."}
	case effect.Load:
		return remedy{fallback: "Ask the user to run this command, and carry on with the rest of the task."}
	}
	m := remedy{guidance: "Assume that it is there and correct, and carry on; if you need a value from it, ask the user. " +
		"Do not try to read it another way."}
	if template, ok := templateOf(f.Path, f.Access.View); ok && r.canSpell(template) {
		const lead = "To see which settings it has, read its template"
		m.offers = []offer{{lead: lead, command: "cat " + r.word(template)}}
		alone := !slices.ContainsFunc(r.Findings, func(other rules.Finding) bool { return other.Access != f.Access })
		if c := f.Access.Command; c != nil && alone && c.Dir == r.Dir && onlyLooks(c, f.Access.Word) {
			m.offers[0] = offer{lead: lead, edits: []edit{{f.Access.Word.Place, r.word(template)}}}
		}
	}
	return m
}

// onlyLooks reports whether c shows the agent the file that w names, and does
// nothing else with it, so that the template can take its place.
func onlyLooks(c *effect.Command, w effect.Word) bool {
	viewers := []string{"cat", "grep", "head", "rg", "tail"}
	_, exact := w.Place.Outer()
	isOperand := slices.ContainsFunc(c.Operands, func(o effect.Word) bool { return o.Place == w.Place })
	return exact && c.Parent == nil && c.Shown() && slices.Contains(viewers, c.Name) && isOperand && w.Text == w.Place.Raw()
}

// templateOf finds the example that projects keep beside a file of secrets.
func templateOf(file string, disk paths.View) (string, bool) {
	stems := []string{file}
	if dir, name := path.Split(file); strings.HasPrefix(name, ".env.") {
		stems = append(stems, dir+".env")
	}
	for _, stem := range stems {
		for _, suffix := range [...]string{".example", ".sample", ".template", ".dist"} {
			if disk.Kind(stem+suffix) == paths.File && !disk.Changed(stem+suffix) {
				return stem + suffix, true
			}
		}
	}
	return "", false
}

// ownedRemedy is for a change to a file that only a tool or the user may change.
func (r *Report) ownedRemedy(f *rules.Finding, stop string) remedy {
	dir, name := path.Split(f.Path)
	command := lockCommand(name)
	switch {
	case command != "" && f.Category == rules.ReadOnly && !r.canSpell(dir):
		return remedy{fallback: "Make the change in the manifest, and run `" + command + "` beside it to update the lock file."}
	case command != "" && f.Category == rules.ReadOnly:
		if dir = path.Clean(dir); dir != r.Dir {
			command = "cd " + r.word(dir) + " && " + command
		}
		return remedy{
			offers:   []offer{{lead: "Make the change in the manifest, and let the lock file's own tool update it", command: command}},
			fallback: stop,
		}
	case f.Access.Op == effect.Delete:
		return remedy{fallback: stop}
	case strings.HasSuffix(f.Path, "/.git/config"):
		return remedy{fallback: "Let git make the change, with `git config` or `git remote`."}
	}
	return remedy{fallback: "Leave the file as it is. If the task needs this change, describe it to the user, and do not try to make it another way."}
}

// lockCommand returns the command that brings a lock file into line with its manifest.
func lockCommand(name string) string {
	switch name {
	case "package-lock.json", "npm-shrinkwrap.json":
		return "npm install"
	case "yarn.lock":
		return "yarn install"
	case "pnpm-lock.yaml":
		return "pnpm install"
	case "bun.lock", "bun.lockb":
		return "bun install"
	case "deno.lock":
		return "deno install"
	case "Cargo.lock":
		return "cargo update --workspace"
	case "go.sum":
		return "go mod tidy"
	case "poetry.lock":
		return "poetry lock"
	case "uv.lock":
		return "uv lock"
	case "pdm.lock":
		return "pdm lock"
	case "Pipfile.lock":
		return "pipenv lock"
	case "Gemfile.lock":
		return "bundle install"
	case "composer.lock":
		return "composer update --minimal-changes"
	case "mix.lock":
		return "mix deps.get"
	case "pubspec.lock":
		return "dart pub get"
	case "Podfile.lock":
		return "pod install"
	case "Package.resolved":
		return "swift package resolve"
	case "packages.lock.json":
		return "dotnet restore"
	case "flake.lock":
		return "nix flake lock"
	case ".terraform.lock.hcl":
		return "terraform init"
	}
	return ""
}

// canSpell reports whether an alternative can name s: all of it is known, and may be shown.
func (r *Report) canSpell(s string) bool { return r.Effects.Show(s) == s }

// word returns a word of bash that names the file from the call's directory.
func (r *Report) word(file string) string {
	name := r.path(file)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return "~/" + quote(rest)
	}
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	if name != "~" {
		name = quote(name)
	}
	return name
}
