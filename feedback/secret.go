package feedback

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// secretRemedy is for a call that names a zero-access file.
func (r *Report) secretRemedy(f *rules.Finding) remedy {
	forms := programs.Forms(f.Command)
	op := f.Access.Op
	findsFile := op == effect.List && f.Access.View.Kind(f.Path) == paths.File
	if r.isSettings(f) && (op != effect.Load && op != effect.List || findsFile) && forms.LeaveOutSecret == "" {
		return r.settingsRemedy(f)
	}
	switch op {
	case effect.Delete:
		return remedy{fallback: stopAndAsk}
	case effect.Write:
		return remedy{fallback: "Leave the file as it is. Tell the user what should change, and carry on."}
	case effect.List:
		return remedy{fallback: "Carry on without the listing. If you need a name, ask the user."}
	case effect.Load:
		return remedy{fallback: "Ask the user to run this command, and carry on with the rest of the task."}
	}
	if forms.LeaveOutSecret != "" {
		return remedy{offers: r.safer(f), fallback: forms.LeaveOutSecret}
	}
	guidance := cmp.Or(forms.WithoutSecret, r.ruleAdvice(f), "Assume that it is there and correct, and carry on; if you need a value from it, ask the user.")
	if f.Access.Kind == paths.Missing && !f.Swept {
		guidance = "That file does not exist now. If the task needs it, tell the user."
	}
	m := remedy{guidance: guidance + " Do not try to read it another way."}
	if template, ok := templateOf(f.Path, f.Access.View); ok && r.canSpell(template) {
		m.offers = []rewrite.Offer{{Lead: "To see which settings it should have, read its template", Command: programs.Print(r.word(template))}}
	}
	return m
}

// seeksOnlySecrets reports whether all of a search's own filters ask for what the
// finding's rule hides, so that with an exclusion it would search nothing.
func (r *Report) seeksOnlySecrets(f *rules.Finding) bool {
	if f.Category != rules.ZeroAccess || f.Access.Op != effect.Read {
		return false
	}
	var filters []string
	if r.Tool.Search != nil {
		filters = r.Tool.Search.Globs
	} else if only := programs.Forms(f.Command).Only; only != "" {
		for w := range f.Command.Values(only) {
			filters = append(filters, w.Text)
		}
	}
	if lister := f.Access.Lister; lister != nil && filters == nil && r.isSettings(f) {
		for _, a := range r.Accesses {
			if a.Command == lister {
				filters = append(filters, a.Names...)
			}
		}
	}
	if len(filters) == 0 {
		return false
	}
	exclusions := r.exclusions(f.Command)
	remains := func(filter string) bool {
		excludes := func(x rewrite.Exclusion) bool { return x.Covers(rewrite.Exclusion{Name: path.Base(filter)}) }
		seeksSecret := slices.ContainsFunc(exclusions, excludes) || r.isSettings(f) && secret.IsSettings(path.Base(filter))
		return strings.HasPrefix(filter, "!") || !seeksSecret
	}
	return !slices.ContainsFunc(filters, remains)
}

// templateOf finds the example that projects keep beside a file of secrets.
func templateOf(file string, disk paths.View) (string, bool) {
	for name := range secret.Templates(file) {
		if disk.Kind(name) == paths.File && !disk.Changed(name) {
			return name, true
		}
	}
	return "", false
}
