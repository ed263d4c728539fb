// Package redact takes the credentials out of text that is to be stored or listed, such as a
// stopped command. It goes by their look alone, as the text may be one that the guard could not read.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/internal/secret"
)

const (
	// secretName is a variable, flag, header or key that is named for a credential.
	secretName = `(?i:[\w.-]*(?:secret|token|passw(?:or)?d|passphrase|credential|signature|(?:api|access|account|private|signing|encryption|license|master)[_-]?key)[\w.-]*` +
		`|(?:[\w.-]*[_-])?(?:pass|pwd|pat|auth|sig|dsn)|[\w.-]*[_-]key|(?-i:KEY))`
	// value is a shell word, or the rest of one. A quote may be left open by a cut.
	value = `(?:\\"[^"]*"|"(?:[^"\\]|\\.)*"?|\$?'[^']*'?|[^\s"'\\;&|)]|\\.)(?:"[^"\s]+"|'[^'\s]+'|\\[^"]|[^\s"'\\;&|})])*`
	// readsPassword marks a command whose input is a credential.
	readsPassword = `(?:--password-stdin|--with-token|sudo\s+-S|chpasswd|secret\s+(?:set|put|create)|env\s+add|pass\s+insert)`
	inputHints    = "pass --with-token sudo secret env"
	// sameCommand reaches from a program's name to one of its later words.
	sameCommand = `\b(?:[^;&|\n]|\\\n)*?\s`
)

// secretWords are the words of which a secretName has one.
const secretWords = "secret token pass credential signature key pwd pat auth sig dsn"

// credentials find secrets. The first group of each pattern is kept, and so is
// one named after. Compiling them all would take several times as long as a
// whole hook, so each waits for a text that has one of its hints, in lower case.
var credentials = [...]struct{ hints, pattern string }{
	{"-----begin", `(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)(?s:.*?)(?:-----END [A-Z ]*-----|$)`},

	// URLs: a password, or a token in the user's place.
	{"://", `(://[^\s/:@"']*:)[^\s/"']+(?P<after>@)`},
	{"://", `(://[^\s/:@"']*:)\d*[^\s\d/"'@][^\s"'@]*(?P<after>@)`}, // with a slash in it, and no port
	{"://", `(://)[\w-]{20,}(?P<after>@)`},
	{"://", `(https?://)[\w.-]+(?P<after>@)`},
	{"key= code= session", `([?&](?:key|code|session\w*)=)[^\s"'&#]+`},
	{"hooks", `(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]+`},

	// Headers.
	{"authorization cookie", `(?i)(\b(?:authorization|cookie)\\?["']?\s*:\s*(?:\\?["'])?(?:(?:bearer|basic|token)\s+)?)[^"'\n\\]+`},
	{"bearer", `(?i)(\bbearer\s+)[\w.~+/=-]{8,}`},

	// NAME=value, "name": value, --name value.
	{secretWords, `((?:^|[^\w.-])` + secretName + `(?:\\?["'])?(?:=|\s*:\s*|\s+=\s+))` + value},
	{secretWords, `(\s-` + secretName + `[ \t]+)(?:[^\s"'<>|;&-][^\s"']*|"[^"]*"?|'[^']*'?)`},
	{"set", `(\b(?:config(?:ure)?|secrets?)\s+set\s+\S*?` + secretName + `\s+(?:(?:-b|--body)\s+)?)` + value},
	{"secret", `(\bsecret\s+set` + sameCommand + `(?:-b|--body)[ =]+)` + value},
	{"identified password", `(?i)(\b(?:identified\s+by|password)\s+)'[^']*'?`},
	{"password", `(\b(?:machine|login)\s+\S+\s+password\s+)[^\s"']+`}, // as in .netrc

	// Options that take a password only in some programs.
	{":", `(\s(?:-[a-zA-Z]*[uUa]|--(?:proxy-)?user)[ =]*["']?[\w.@+-]*[a-zA-Z][\w.@+-]*:)[^\s"'/][^\s"']*`},
	{"mysql mariadb 7z rar", `(\b(?:mysql\w*|mariadb[\w-]*|7za?|rar)` + sameCommand + `-p)` + value},
	{"sshpass login mongo upload publish cqlsh", `(\b(?:sshpass|login|mongo\w*|cqlsh|twine\s+upload|(?:poetry|uv|flit|hatch|pdm|maturin)\s+publish)` + sameCommand + `-p\s*)` + value},
	{"publish", `(\b(?:(?:uv|ovsx|vsce)\s+publish` + sameCommand + `-[tp]|pdm\s+publish` + sameCommand + `-P|hatch\s+publish` + sameCommand + `-a)\s*)` + value},
	{"-cli", `(\b(?:redis|valkey)-cli` + sameCommand + `(?:-a\s*|(?i:auth)\s+))` + value},
	{"zip sqlcmd mosquitto ipmitool", `(\b(?:zip|unzip|sqlcmd|mosquitto_\w+|ipmitool)` + sameCommand + `-P\s*)` + value},
	{"openssl nuget", `(\b(?:openssl|nuget)` + sameCommand + `-[kK]\s+)` + value},
	{"ldap security", `(\b(?:ldap\w+|security\s+add-\w+-password)` + sameCommand + `-w\s*)` + value},
	{"ssh-keygen", `(\bssh-keygen` + sameCommand + `-[NP]\s*)` + value},
	{"htpasswd", `(\bhtpasswd\s+-\w*b[^;&|\n]*\s)` + value},
	{"curl", `(\bcurl` + sameCommand + `(?:-b|--cookie)\s+)` + value},
	{"login --from-literal", `(\b(?:vault|cargo|wandb)\s+login\s+|--from-literal[= ][\w.-]+=)` + value},
	{inputHints, `(\b(?:echo|printf)\s+)[^|;\n]+(?P<after>\|[^|;\n]*` + readsPassword + `)`},
	{inputHints, `(` + readsPassword + `[^|;&\n<]*<<<\s*)` + value},

	// Tokens of a known form, beside those that [secret.MaskIssued] takes.
	{"akia asia", `(\b(?:AKIA|ASIA))[A-Z0-9]{16}`},
	{"eyj", `(\beyJ)[\w-]{8,}\.[\w-]{8,}\.[\w-]*`},
}

var compiled [len(credentials)]struct {
	sync.Once
	*regexp.Regexp
}

// mask replaces each credential that text spells out with asterisks.
func mask(text string) string {
	lower := strings.ToLower(text)
	for i, c := range credentials {
		if slices.ContainsFunc(strings.Fields(c.hints), func(hint string) bool { return strings.Contains(lower, hint) }) {
			compiled[i].Do(func() { compiled[i].Regexp = regexp.MustCompile(c.pattern) })
			text = compiled[i].ReplaceAllString(text, "${1}***${after}")
		}
	}
	return secret.MaskIssued(text)
}

// Text masks the credentials in text, and cuts it to about limit bytes.
func Text(text string, limit int) string {
	// The margin lets a credential that spans the cut be recognised first.
	const margin = 4096
	masked := mask(text[:min(len(text), limit+margin)])
	if len(masked) <= limit && len(text) <= limit+margin {
		return masked
	}
	return strings.ToValidUTF8(masked[:min(len(masked), limit)], "") + "…"
}
