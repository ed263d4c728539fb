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

// gentler offers commands that do the job of a destructive one and lose nothing.
// It goes by the command's shape and not by the rule, so a user's rules get them too.
func (r *Report) gentler(f *rules.Finding) []offer {
	if offers := readFirst(r.downloadBehind(f)); offers != nil {
		return offers
	}
	c := cmp.Or(f.Command, r.commandAt(f.Place))
	if c == nil {
		return nil
	}
	switch strings.Join(append([]string{c.Name}, c.Sub...), " ") {
	case "rm":
		return r.gentlerRemove(c)
	case "git rm":
		return offering("Without force, git keeps files that have uncommitted changes", swapFlag(c, "--force", ""))
	case "git push":
		return offering("Use a lease, which fails if it would overwrite someone else's commits", leased(c))
	case "git reset":
		return offering("Set the uncommitted work aside, so that it can be brought back", stashedReset(c))
	case "git checkout", "git restore", "git switch":
		return offering("Set the uncommitted work aside, so that it can be brought back", r.stashedCheckout(c))
	case "git clean":
		return offering("List what it would delete, then remove by name only what you made", swapFlag(c, "--force", "-n"))
	case "git branch":
		return offering("Delete the branch only if it is merged", append(swapFlag(c, "-D", "-d"), swapFlag(c, "--force", "")...))
	case "git worktree remove":
		return offering("Without force, git keeps a worktree that has uncommitted changes", swapFlag(c, "--force", ""))
	case "chmod":
		return offering("Let only the owner write", swapWord(c, "755", "777", "0777"))
	case "pkill", "killall":
		return offering("Let the processes end cleanly", swapWord(c, "-TERM", "-9", "-KILL", "-SIGKILL"))
	case "terraform", "tofu":
		if plan := swapWord(c, "plan -destroy", "destroy"); plan != nil {
			return offering("Show the user what it would destroy, and leave the rest to them", append(plan, swapFlag(c, "-auto-approve", "")...))
		}
	}
	if c.Is(effect.ShowsEnv) && !c.Is(effect.Remote) {
		return []offer{r.namesOnly(c)}
	}
	return nil
}

// namesOnly keeps the filters that follow env, unless they look for a value.
func (r *Report) namesOnly(env *effect.Command) offer {
	const lead, command = "List the variables' names without their values", "compgen -e"
	if env.Parent == nil && len(env.Words) == 1 && env.Out != nil && !strings.Contains(r.Command, "=") {
		return offer{lead: lead, edits: []edit{{env.Words[0].Place, command}}}
	}
	return offer{lead: lead, command: command}
}

func (r *Report) gentlerRemove(c *effect.Command) []offer {
	if !c.Has("-r") {
		return nil
	}
	unforced := swapFlag(c, "-f", "")
	if unforced != nil && r.wouldBreakChain(c) {
		unforced = append(unforced, before(c.Place, "{"), after(c.Place, "|| true; }"))
	}
	offers := offering("Leave out the force flag", unforced)
	if c.Parent != nil || len(c.Operands) == 0 || optionsEnd(c).End > c.Operands[0].Place.Start {
		return offers
	}
	for _, a := range r.Effects.Accesses {
		if a.Command == c && (!effect.IsKnown(a.Path) || !a.View.Tracked(a.Path)) {
			return offers
		}
	}
	return append(offers, offering("Let git remove the tracked files, so that they can be brought back",
		[]edit{{through(c.Words[0].Place, optionsEnd(c)), "git rm -r"}})...)
}

// wouldBreakChain reports whether && follows an rm that fails without -f, as a file of its is missing.
func (r *Report) wouldBreakChain(rm *effect.Command) bool {
	rest := strings.TrimSpace(rm.Place.Source.Text[rm.Place.End:])
	return rm.Parent == nil && strings.HasPrefix(rest, "&&") && slices.ContainsFunc(r.Effects.Accesses, func(a effect.Access) bool {
		return a.Command == rm && a.Op == effect.Delete && a.Kind == paths.Missing
	})
}

func leased(c *effect.Command) []edit {
	const lease = "--force-with-lease"
	if c.Has(lease) {
		return swapFlag(c, "--force", "")
	}
	edits := swapFlag(c, "--force", lease)
	for _, w := range c.Operands {
		if ref, forced := strings.CutPrefix(w.Place.Raw(), "+"); forced {
			if edits == nil {
				edits = append(edits, after(subcommand(c), lease))
			}
			edits = append(edits, edit{w.Place, ref})
		}
	}
	return edits
}

// subcommand returns the place of git's subcommand, which follows its own options.
func subcommand(git *effect.Command) effect.Place {
	for _, w := range git.Words[1:] {
		if w.Text == git.Sub[0] {
			return w.Place
		}
	}
	return effect.Place{}
}

// stashFirst puts git stash before the command, with the same -C and the like.
func stashFirst(git *effect.Command) edit {
	sub := subcommand(git)
	prefix := strings.TrimSuffix(through(git.Words[0].Place, sub).Raw(), sub.Raw())
	return before(sub, "stash && "+strings.TrimSpace(prefix))
}

func stashedReset(c *effect.Command) []edit {
	switch {
	case !c.Has("--hard"):
		return nil
	case len(c.Operands) == 0 || c.Operands[0].Text == "HEAD":
		return []edit{{through(subcommand(c), lastWord(c)), "stash"}}
	}
	return append(swapFlag(c, "--hard", "--keep"), stashFirst(c))
}

func (r *Report) stashedCheckout(c *effect.Command) []edit {
	files := c.Operands
	if len(files) > 1 && files[0].Text == "HEAD" {
		files = files[1:]
	}
	named := len(files) > 0 && (c.Sub[0] == "restore" || slices.ContainsFunc(r.Effects.Accesses, func(a effect.Access) bool {
		return a.Command == c && a.Word.Place == files[0].Place
	}))
	if !named {
		if unforced := append(swapFlag(c, "--force", ""), swapFlag(c, "--discard-changes", "")...); unforced != nil {
			return append(unforced, stashFirst(c))
		}
		return nil
	}
	if source, ok := c.Value("--source"); ok && source.Text != "HEAD" || optionsEnd(c).End > files[0].Place.Start {
		return nil // a stash cannot fetch files from another commit
	}
	if len(files) == 1 && files[0].Text == "." && c.Dir == r.Dir {
		return []edit{{through(subcommand(c), lastWord(c)), "stash"}}
	}
	upToFiles := through(subcommand(c), files[0].Place)
	upToFiles.End = files[0].Place.Start
	return []edit{{upToFiles, "stash push -- "}}
}

// downloadBehind returns the download that a finding is about running, if it is.
func (r *Report) downloadBehind(f *rules.Finding) *effect.Command {
	for _, gap := range r.Effects.Gaps {
		for _, from := range gap.From {
			if from.Is(effect.Downloads) && (overlap(f.Place, gap.Place) || overlap(f.Place, from.Place)) {
				return from
			}
		}
	}
	return nil
}

// readFirst offers to save a download and show it. The command must stand
// alone, so it can lean on no variable, directory or credential of the call.
func readFirst(download *effect.Command) []offer {
	if download == nil || download.Has("--header", "--user") {
		return nil
	}
	i := slices.IndexFunc(download.Words, func(w effect.Word) bool { return strings.Contains(w.Text, "://") })
	if i < 0 || strings.ContainsAny(download.Words[i].Place.Raw(), "$`") || download.Place.Source.Parent.Source != nil {
		return nil
	}
	url := download.Words[i].Text
	name := "download.sh"
	if base := path.Base(url); strings.HasSuffix(base, ".sh") || strings.HasSuffix(base, ".py") {
		name = base
	}
	file := quote("/tmp/" + name)
	fetch := "curl -fsSL -o "
	if download.Name == "wget" {
		fetch = "wget -qO "
	}
	return []offer{{
		lead:    "Download it and read it, then ask the user before you run it",
		command: fetch + file + " " + quote(url) + " && cat " + file,
	}}
}
