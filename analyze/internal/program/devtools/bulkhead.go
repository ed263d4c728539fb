package devtools

import (
	"path"
	"slices"
	"strconv"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/paths"
)

// envSubs are the subcommands of bulkhead env.
var envSubs = []program.Entry{
	{Names: "set unset", Traits: effect.Masks, Options: "-f|--file=text", Operands: "text...", Run: setSettings},
	{Names: "view edit", Traits: effect.Masks, Style: program.Ordered, Options: "-o|--output=change", Operands: "text...", Run: runOnCopies},
}

// viewSettings is bulkhead env, which uses a file without showing its secrets.
func viewSettings(c *program.Call) {
	files := c.Operands
	if len(files) == 0 {
		files = []effect.Word{c.Words[0].With(".env")}
	}
	for _, w := range files {
		c.Apply(program.RoleLoad, w)
	}
}

func setSettings(c *program.Call) {
	c.Alter(c.ValueOr("--file", c.Words[0].With(".env")), effect.Edit)
}

// runOnCopies is bulkhead env view and edit, whose command gets a masked copy in place of each settings file.
func runOnCopies(c *program.Call) {
	argv, edits := slices.Clone(c.Operands), c.Sub[len(c.Sub)-1] == "edit"
	originals := make(map[string]effect.Word) // by the path of the copy
	for i, w := range argv {
		if i == 0 || !secret.NamesSettings(w.Text, true) || c.HoldsList(w.Text) {
			continue
		}
		kind := c.Kind(w.Text)
		if kind&paths.Dir != 0 || !secret.NamesSettings(w.Text, kind == paths.File) {
			continue
		}
		c.Apply(program.RoleLoad, w)
		if edits {
			c.Alter(w, effect.Edit)
		}
		// Under the file's own name, the copy would meet the rules on secrets.
		argv[i].Text = c.Realpath("/tmp") + "/bulkhead-copies/copy-" + strconv.Itoa(i)
		originals[argv[i].Text] = w
		c.View = c.View.Write(argv[i].Text, effect.Unknown)
	}
	first := len(c.Effects.Accesses)
	c.Exec(argv)
	for i, a := range c.Effects.Accesses[first:] {
		if original, ok := originals[a.Path]; ok && edits && a.Op == effect.Delete {
			c.Record(effect.Access{Op: effect.Delete, Word: original}, false)
		}
		// Nothing puts the secrets back in a copy that is taken elsewhere, as by cp .env api/.
		if source, ok := originals[a.From]; ok && path.Dir(a.Path) != path.Dir(a.From) {
			c.Read(source)
			if path.Base(a.Path) == path.Base(a.From) { // the real copy has its file's name
				c.Effects.Accesses[first+i].Target = c.Resolve(path.Dir(a.Path)+"/"+path.Base(source.Text), true)[0]
			}
		}
		// Any other argument that turns out to be a settings file is masked too.
		isArgument := func(w effect.Word) bool {
			return w.Place == a.Word.Place && (w.Text == a.Word.Text || a.Lister != nil && c.IsList(w.Text))
		}
		switch {
		case a.Command == nil || a.Command.Parent != c.Command || a.Command.Dir != c.Dir || !slices.ContainsFunc(argv, isArgument):
		case a.Lister != nil && (a.Op == effect.Read || a.Op == effect.Write && a.Change == effect.Edit):
			maskList(c, first+i)
		case a.Op == effect.Read && a.Tree == nil && a.Command.Is(effect.Filters|effect.Consumes) && secret.NamesSettings(a.Word.Text, true):
			c.Effects.Accesses[first+i].Op = effect.Load
		}
	}
	c.OnSuccess = func(v paths.View) paths.View {
		for i, w := range c.Operands {
			if edits && argv[i].Text != w.Text && v.Kind(argv[i].Text) == paths.Missing {
				v = v.Remove(c.Resolve(w.Text, false)[0].Path)
			}
		}
		return v
	}
}

// maskList leaves the settings files out of an access to a list, such as find's. It is c that loads or edits those.
func maskList(c *program.Call, access int) {
	own := c.Effects.Accesses[access]
	rest := *own.Tree
	rest.Pick = pick.Both(rest.Pick, func(e *paths.Entry) bool { return e.Kind != paths.File || !secret.IsSettings(e.Name) })
	own.Op, own.Command = max(own.Op, effect.Load), c.Command
	c.Effects.Accesses[access].Tree = &rest
	c.Effects.Accesses = append(c.Effects.Accesses, own)
}
