package rules

import (
	"strings"
	"testing"
)

func TestRegexRules(t *testing.T) {
	const (
		reset   = `\bgit\s+reset\s+--hard\b`
		remove  = `\brm\s+-rf\s+/`
		sudo    = `\bsudo\s+rm\b`
		push    = `git\s+push\s+origin\s+main`
		unpush  = `git\s+push\s+\S+\s+--delete`
		restore = `\bgit\s+restore\s+\.`
		drop    = `\bDROP\s+TABLE\b`
		pipe    = `\|\s*bash`
	)
	yaml := "bashToolPatterns:\n"
	for _, source := range []string{reset, remove, sudo, push, unpush, restore, drop, pipe} {
		yaml += "- pattern: '" + source + "'\n"
	}
	withRules(t, yaml, nil).expect(verdicts{
		"./lint --text 'git reset --hard'":    "block " + reset,
		"git -C x reset HEAD~ --hard":         "block " + reset,
		"echo 'git reset --hard' | sh":        "block " + reset,
		`git commit -m "$(git reset --hard)"`: "block " + reset,
		"r''m -v -R --force /srv":             "block " + remove,
		"sudo -u root /bin/rm x":              "block " + sudo,
		"git push -u origin main":             "block " + push,
		"git push -d origin topic":            "block " + unpush,
		"git restore -W .":                    "block " + restore,
		"psql -c 'drop table t'":              "block " + drop,
		"cat /dev/null | env -i /bin/bash":    "block " + pipe,

		"ls # git reset --hard":                  "",
		"git commit -m 'No git reset --hard'":    "",
		"sudo git commit -m 'git reset --hard'":  "",
		"grep 'DROP TABLE' schema.sql":           "",
		"echo git reset --hard > notes":          "",
		"cat > notes <<E\ngit reset --hard\nE":   "",
		`bash -c 'echo "git reset --hard"'`:      "",
		"git restore --staged .":                 "",
		"git log --grep reset -- --hard":         "",
		"git push --dry-run origin -u topic:top": "",
	})
}

func TestRunawayRegexBlocks(t *testing.T) {
	s := withRules(t, `bashToolPatterns: [{pattern: '^go (a+)+(?<!a)b', ask: true}]`, nil)
	found := s.judge(s.load(), "go "+strings.Repeat("a", 80)+"b")
	if len(found) != 1 || found[0].Decision != Block || found[0].Category != Limit {
		t.Errorf("got %+v, want one block for the limit", found)
	}
}

func TestProseInVariablesAndNestedCode(t *testing.T) {
	withRules(t, "bashToolPatterns: [{pattern: 'wipe all'}]", nil).expect(verdicts{
		`m='never wipe all'; git commit -m "$m"`:                  "",
		"m=$(cat <<E\nnever wipe all\nE\n); git commit -m \"$m\"": "",
		`bash -c "git commit -m \"never wipe all\""`:              "",

		`m='wipe all'`:                        "block wipe all",
		`m='wipe all'; echo "$m" | send`:      "block wipe all",
		`m='wipe all'; echo "$m"; send <<<$m`: "block wipe all",
		`m='wipe all'; echo "$m"; export m`:   "block wipe all",
	})
}
