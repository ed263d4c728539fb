package state

import (
	"regexp"
	"strings"
	"sync"
)

const (
	// secretName is a variable, flag, header or key that is named for a credential.
	secretName = `(?i:[\w.-]*(?:secret|token|passw(?:or)?d|passphrase|credential|signature|(?:api|access|account|private|signing|encryption|license|master)[_-]?key)[\w.-]*` +
		`|(?:[\w.-]*[_-])?(?:pass|pwd|pat|auth|sig|dsn)|[\w.-]*[_-]key|(?-i:KEY))`
	// value is a shell word, or the rest of one. A quote may be left open by a cut.
	value = `(?:\\"[^"]*"|"(?:[^"\\]|\\.)*"?|\$?'[^']*'?|[^\s"'\\;&|)]|\\.)(?:"[^"\s]+"|'[^'\s]+'|\\[^"]|[^\s"'\\;&|})])*`
	// readsPassword marks a command whose input is a credential.
	readsPassword = `(?:--password-stdin|--with-token|sudo\s+-S|chpasswd)`
	// sameCommand reaches from a program's name to one of its later words.
	sameCommand = `\b(?:[^;&|\n]|\\\n)*?\s`
)

// credentials finds secrets. The first group of each pattern is kept, and so is one named after.
var credentials = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, pattern := range []string{
		`(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)(?s:.*?)(?:-----END [A-Z ]*-----|$)`,

		// URLs: a password, or a token in the user's place.
		`(://[^\s/:@"']*:)[^\s/"']+(?P<after>@)`,
		`(://[^\s/:@"']*:)\d*[^\s\d/"'@][^\s"'@]*(?P<after>@)`, // with a slash in it, and no port
		`(://)[\w-]{20,}(?P<after>@)`,
		`(https?://)[\w.-]+(?P<after>@)`,
		`([?&](?:key|code|session\w*)=)[^\s"'&#]+`,
		`(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]+`,

		// Headers.
		`(?i)(\b(?:authorization|cookie)\\?["']?\s*:\s*(?:\\?["'])?(?:(?:bearer|basic|token)\s+)?)[^"'\n\\]+`,
		`(?i)(\bbearer\s+)[\w.~+/=-]{8,}`,

		// NAME=value, "name": value, --name value.
		`((?:^|[^\w.-])` + secretName + `(?:\\?["'])?(?:=|\s*:\s*|\s+=\s+))` + value,
		`(\s-` + secretName + `[ \t]+)(?:[^\s"'<>|;&-][^\s"']*|"[^"]*"?|'[^']*'?)`,
		`(\b(?:config(?:ure)?|secrets?)\s+set\s+\S*?` + secretName + `\s+(?:(?:-b|--body)\s+)?)` + value,
		`(?i)(\b(?:identified\s+by|password)\s+)'[^']*'?`,

		// Options that take a password only in some programs.
		`(\s(?:-[a-zA-Z]*[uU]|--(?:proxy-)?user)[ =]*["']?[\w.@+-]*[a-zA-Z][\w.@+-]*:)[^\s"'/][^\s"']*`,
		`(\b(?:mysql\w*|mariadb[\w-]*|7za?|rar)` + sameCommand + `-p)` + value,
		`(\b(?:sshpass|login|mongo\w*)` + sameCommand + `-p\s*)` + value,
		`(\b(?:redis|valkey)-cli` + sameCommand + `-a\s*)` + value,
		`(\b(?:zip|unzip|sqlcmd)` + sameCommand + `-P\s*)` + value,
		`(\bopenssl` + sameCommand + `-[kK]\s+)` + value,
		`(\bcurl` + sameCommand + `(?:-b|--cookie)\s+)` + value,
		`(\b(?:redis|valkey)-cli` + sameCommand + `(?i:auth)\s+|\bvault\s+login\s+|--from-literal[= ][\w.-]+=)` + value,
		`(\b(?:echo|printf)\s+)[^|;\n]+(?P<after>\|[^|;\n]*` + readsPassword + `)`,
		`(` + readsPassword + `[^|;&\n<]*<<<\s*)` + value,

		// Tokens that their issuers mark.
		`(\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|[sr]k_(?:live|test)_|whsec_|npm_|pypi-|hf_|dop_v1_|AIza|ya29\.|SG\.))[\w.-]{16,}`,
		`(\b(?:AKIA|ASIA))[A-Z0-9]{16}`,
		`(\beyJ)[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
	} {
		all = append(all, regexp.MustCompile(pattern))
	}
	return all
})

// mask replaces each credential that text spells out with asterisks.
func mask(text string) string {
	if text == "" {
		return ""
	}
	for _, re := range credentials() {
		text = re.ReplaceAllString(text, "${1}***${after}")
	}
	return text
}

// Redact masks the credentials in text, and cuts it to about limit bytes.
func Redact(text string, limit int) string {
	// The margin lets a credential that spans the cut be recognised first.
	const margin = 4096
	masked := mask(text[:min(len(text), limit+margin)])
	if len(masked) <= limit && len(text) <= limit+margin {
		return masked
	}
	return strings.ToValidUTF8(masked[:min(len(masked), limit)], "") + "…"
}
