package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/rules/internal/rulefile"
)

// Loosenings returns the text of each [Loosening] in a rules file, leaving aside what it includes.
func Loosenings(content []byte) (texts []string) {
	doc, _ := rulefile.Parse(content)
	for _, l := range loosenings(doc) {
		texts = append(texts, l.Text)
	}
	return texts
}

func loosenings(doc *rulefile.Document) (all []Loosening) {
	for _, e := range doc.Paths {
		if e.Exempts {
			all = append(all, Loosening{Line: e.Line, Text: e.String()})
		}
	}
	for _, e := range doc.Disable {
		all = append(all, Loosening{Line: e.Line, Text: disableText(e)})
	}
	for _, e := range doc.Allow {
		all = append(all, Loosening{Line: e.Line, Text: e.String()})
	}
	for _, e := range doc.Programs {
		all = append(all, Loosening{Line: e.Line, Text: e.String()})
	}
	slices.SortStableFunc(all, func(a, b Loosening) int { return a.Line - b.Line })
	return all
}

func disableText(e rulefile.Entry) string { return "disable: " + e.Text }

// markTrusted says of each of a layer's loosenings whether the user trusts it now.
// It looks in the trust store only if there are any.
func (s *Set) markTrusted(l *layer, loosenings []Loosening) {
	if len(loosenings) == 0 {
		return
	}
	all := l.project == "" || s.cfg.Trusted != nil && s.cfg.Trusted(l.file.Path, l.content)
	approved := map[string]bool{}
	if !all && s.cfg.Approved != nil {
		for _, text := range s.cfg.Approved(l.project) {
			approved[text] = true
		}
	}
	for i := range loosenings {
		loosenings[i].Trusted = all || approved[loosenings[i].Text]
	}
}

// trusts reports whether the layer's loosening with this text takes effect in other layers.
func (l *layer) trusts(text string) bool {
	if l.trusted == nil {
		l.trusted = make(map[string]bool, len(l.file.Loosens))
		for _, loosening := range l.file.Loosens {
			l.trusted[loosening.Text] = loosening.Trusted
		}
	}
	return l.trusted[text]
}

// IfTrusted returns the rules as they would be if the user trusted all that the
// projects' files loosen, and the first file that is not trusted. If there is none, it returns s and "".
func (s *Set) IfTrusted() (trusting *Set, untrusted string) {
	for _, l := range s.layers {
		if !slices.ContainsFunc(l.file.Loosens, func(loosening Loosening) bool { return !loosening.Trusted }) {
			continue
		}
		cfg := s.cfg
		cfg.Trusted = func(string, []byte) bool { return true }
		if trusting, err := Load(cfg); err == nil { // or else a file has just changed
			return trusting, l.file.Path
		}
	}
	return s, ""
}
