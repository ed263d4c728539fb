package analyze

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/fish"
	"github.com/bulkhead/bulkhead/analyze/internal/parse"
)

// startFish sets the shell up as the translation of fish expects it.
func (in *interp) startFish() {
	in.set("IFS", text("\n"))
	in.setOption("globstar", true)
	in.setOption("lastpipe", true)
}

// fromFish returns the bash for fish code, or nil with a gap if there is none.
func (in *interp) fromFish(code *effect.Source) *effect.Source {
	if len(code.Text) > parse.MaxSize {
		return code // which the parser refuses
	}
	whole := draft.Whole(code)
	switch bash, err := fish.ToBash(code.Text); {
	case err == nil && bash == code.Text:
		return code
	case err == nil && code.File == "":
		return draft.Code(code.Parent, bash)
	case err == nil:
		return draft.Code(whole, bash)
	case parse.Bash(code.Text).Err == nil:
		return code // a newer fish may well take it
	default:
		in.fx.Sources = append(in.fx.Sources, code)
		in.gap(effect.Gap{Kind: effect.UnknownCode, Detail: "this fish code cannot be followed: " + err.Error(), Hint: "Write it in bash.", Place: whole})
		in.unseen = true
		return nil
	}
}
