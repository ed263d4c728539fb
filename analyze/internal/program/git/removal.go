package git

import (
	"strings"

	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// RemoveCommitted returns the git rm commands for some trees, one for each run of them in the same repository.
func RemoveCommitted(r rewrite.Removal) string {
	rm := " rm -r"
	if r.IndexOnly {
		rm += " --cached -q"
	}
	var commands []string
	var last string
	for _, tree := range r.Trees {
		git, word, root := "git", r.Word(tree), r.View.Git(tree).Root
		if here := r.View.Git(r.Dir); here == nil || here.Root != root {
			git, word = "git -C "+r.Word(root), shellwords.Quote("."+tree[len(root):])
		}
		if git == last {
			commands[len(commands)-1] += " " + word
		} else {
			commands, last = append(commands, git+rm+" "+word), git
		}
	}
	return strings.Join(commands, " && ")
}
