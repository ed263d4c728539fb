package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/ascii"
)

// IsName reports whether a variable is named like a secret. It goes by how the
// name ends: API_TOKEN is one, and TOKEN_FILE is not.
func IsName(name string) bool {
	const (
		secret = "*SECRET *TOKEN *PASSWORD *PASSWD *PASSPHRASE *CREDENTIAL *CREDENTIALS *APIKEY *_KEY *_PASS *_PWD *_PAT " +
			"*DATABASE_URL *_DSN *CONNECTION_STRING *SECRET_KEY_* *API_KEY_* *_SECRET_* *MNEMONIC"
		harmless = "_KEY _PASS _PWD _PAT *PUBLIC* *PUBLISHABLE* *_FILE *_PATH *_DIR *_NAME *_ID *_ARN *_SET HAS_* *CACHE_KEY " +
			"*SORT_KEY *PRIMARY_KEY *ISSUE_KEY *PROJECT_KEY *PAGE_TOKEN *NEXT_TOKEN *APPLICATION_CREDENTIALS *TEST_PASS " +
			"*TESTS_PASS *ALL_PASS *TOTAL_PASS N_PASS NUM_PASS *COUNT_PASS *OBJECT_KEY OLD_PWD ORIG_PWD GIT_CONFIG_KEY"
	)
	name = strings.TrimRight(strings.ToUpper(name), "0123456789_")
	return matchesAny(secret, name) && !matchesAny(harmless, name)
}

// IsPublicName reports whether a setting is named like one that is no secret, such as PORT or LOG_LEVEL.
func IsPublicName(name string) bool { return kindOf(name) >= label }

// IsLoginField reports whether a field of a request is named like one by which an API takes its caller's key.
func IsLoginField(name string) bool {
	return kindOf(name) == credential || matchesAny("*AUTH* SIG* APPID APP_ID *CODE SID JWT", strings.ToUpper(name))
}

// IsTemplate reports whether a file is named like the example of a settings file.
func IsTemplate(name string) bool { return matchesAny("*example* *sample* *template* *.dist", name) }

// A kind is what a setting holds, to go by its name.
type kind uint8

const (
	unknown    kind = iota
	credential      // API_KEY, and also KEY_BACKUP
	label           // DB_USER: no secret, though the masked view does not show it
	choice          // LOG_LEVEL
	location        // KEY_FILE
	quantity        // PORT
)

// kindOf goes by the last word of the name.
func kindOf(name string) kind {
	const (
		quantities = "PORT TIMEOUT TTL MS SECONDS SECS MINUTES HOURS DAYS INTERVAL DELAY EXPIRY EXPIRES SIZE LIMIT COUNT MAX MIN " +
			"RETRY RETRIES ATTEMPTS WORKERS THREADS CONCURRENCY CONNECTIONS RATE TOKENS TEMPERATURE ROUNDS LIFETIME REPLICAS"
		places  = "DIR PATH FILE"
		choices = "LEVEL MODEL REGION ZONE ENV ENVIRONMENT MODE STAGE DEBUG HOST HOSTNAME DOMAIN TZ TIMEZONE LANG LANGUAGE LOCALE " +
			"FORMAT DRIVER DIALECT ENGINE PROVIDER BACKEND SCHEME PROTOCOL VERSION NAME DATABASE DB SCHEMA BUCKET SSLMODE " +
			"CONNECTION STORE MAILER CHANNEL DISK ADAPTER MODULE APP TYPE PROFILE PROFILES HOSTS ORIGIN ORIGINS THEME CURRENCY PLATFORM"
		labels = "USER USERNAME EMAIL FROM ADDRESS TITLE DESCRIPTION PROJECT PREFIX BRANCH QUEUE TOPIC TABLE " +
			"SHELL TERM CI EDITOR LOGNAME TMPDIR OLDPWD OSTYPE UID PPID RANDOM LINENO PIPESTATUS REMATCH"
		credentials = "*SECRET* *TOKEN *PASS* *CREDENTIAL* *KEY *KEYS PWD PW PAT PIN OTP TOTP SALT PEPPER SEED MNEMONIC AUTH PRIVATE DSN COOKIE"
	)
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return !ascii.IsLetter(r) })
	if len(words) == 0 {
		return unknown
	}
	has := func(patterns string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return matchesAny(patterns, word) })
	}
	switch last := words[len(words)-1]; {
	case matchesAny(quantities, last) && !has("*SECRET* *PASS* PIN"):
		return quantity
	case matchesAny(places, last) && !has("SECRET"):
		return location
	case has(credentials):
		return credential
	case matchesAny(choices, last):
		return choice
	case matchesAny(labels, last):
		return label
	}
	return unknown
}

// matchesAny reports whether s matches one of the patterns, which may start or end with a star.
func matchesAny(patterns, s string) bool {
	for pattern := range strings.SplitSeq(patterns, " ") {
		text, anyStart := strings.CutPrefix(pattern, "*")
		text, anyEnd := strings.CutSuffix(text, "*")
		switch {
		case anyStart && anyEnd && strings.Contains(s, text), anyStart && strings.HasSuffix(s, text),
			anyEnd && strings.HasPrefix(s, text), s == text:
			return true
		}
	}
	return false
}

// IsSettings reports whether a file of this name holds settings, one KEY=value to a line.
func IsSettings(name string) bool {
	return IsDotenv(name) || matchesAny("*.tfvars secrets.toml key.properties keystore.properties .sentryclirc", name) ||
		strings.Contains(name, "mise.") && strings.HasSuffix(name, ".toml")
}

// NamesSettings reports whether a command's argument is taken for a settings file. If there is
// no such file, it takes a plain path, since process.env or "cat .env" are not meant as one.
func NamesSettings(argument string, exists bool) bool {
	name := path.Base(argument)
	isPlain := strings.HasPrefix(name, ".env") && consistsOf(argument, func(r rune) bool { return isKeyChar(r) || r == '/' })
	return !strings.HasPrefix(argument, "-") && IsSettings(name) && (exists || isPlain)
}

// MayHoldSecrets reports whether a file of this name is worth a look for secrets to mask, if the rules protect it.
func MayHoldSecrets(name string) bool {
	return IsSettings(name) || matchesAny("*.key *.p8 secret.y* secrets.y* secrets.json local.settings.json auth.json *credentials.json service-account* serviceAccount*", name)
}

// IsDotenv reports whether a file of this name has settings in the format of .env, which [Set] writes.
func IsDotenv(name string) bool {
	return matchesAny(".env* *.env .dev.vars* .secrets *sh_secrets *.env~ *.env.bak *env.local .flaskenv", strings.ToLower(name))
}
