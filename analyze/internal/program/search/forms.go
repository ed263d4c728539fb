package search

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

var (
	grepForms    = rewrite.Forms{Exclude: excludeFromGrep, ExcludesNamed: true, Only: "--include", Searches: true}
	ripgrepForms = rewrite.Forms{Exclude: excludeFromRipgrep, Only: "--glob", Searches: true}
	agForms      = rewrite.Forms{Exclude: excludeFromAg, Searches: true}
)

func excludeFromGrep(s *rewrite.Stop, all []rewrite.Exclusion) []rewrite.Edit {
	return []rewrite.Edit{rewrite.After(rewrite.OptionsEnd(s.Command), rewrite.Spell(all, func(x rewrite.Exclusion) string {
		if x.Dir {
			return "--exclude-dir=" + shellwords.Quote(x.Name)
		}
		return "--exclude=" + shellwords.Quote(x.Name)
	}))}
}

func excludeFromRipgrep(s *rewrite.Stop, all []rewrite.Exclusion) []rewrite.Edit {
	return []rewrite.Edit{rewrite.After(rewrite.OptionsEnd(s.Command), rewrite.Spell(all, ripgrepExclusion))}
}

func ripgrepExclusion(x rewrite.Exclusion) string { return "-g " + shellwords.Quote("!"+x.Name) }

// WithoutTool returns the command that makes a search tool's search of the root that a word names, less the exclusions.
func WithoutTool(s *effect.Search, word string, all []rewrite.Exclusion) string {
	words := []string{"rg --hidden"}
	for _, glob := range s.Globs {
		words = append(words, "-g", shellwords.Quote(glob))
	}
	for _, x := range all {
		words = append(words, ripgrepExclusion(x))
	}
	return strings.Join(append(words, "-e", shellwords.Quote(s.Pattern), word), " ")
}

// NegatedGlob returns the one glob of rg's that leaves out all of the names.
func NegatedGlob(names []string) string {
	if len(names) > 1 {
		return "!{" + strings.Join(names, ",") + "}"
	}
	return "!" + strings.Join(names, "")
}

func excludeFromAg(s *rewrite.Stop, all []rewrite.Exclusion) []rewrite.Edit {
	return []rewrite.Edit{rewrite.After(s.Words[0].Place, rewrite.Options("--ignore=", all))}
}
