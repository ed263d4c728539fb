package rules

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

const (
	showEnvironment    = "show-environment"
	showSecretVariable = "show-secret-variable"
)

var secretRules = []rule{{
	id:     showEnvironment,
	ask:    true,
	reason: "it shows the whole environment, with any secrets in it",
	advice: "List the names with compgen -e, or print just the variable that you need.",
	match:  []string{"env", "printenv | grep TOKEN", "export -p", "set"},
	pass:   []string{"env CI=1 make", "printenv HOME", "set -e", "compgen -e", "env | wc -l", "exec 5>log; set >&5"},
}, {
	id:     showSecretVariable,
	ask:    true,
	reason: "it shows a variable whose name suggests a secret",
	advice: `Test whether it is set with [ -n "$NAME" ], or pass it on without printing it.`,
	match:  []string{"echo $OPENAI_API_KEY", `printf '%s\n' "$DB_PASSWORD" | head -c 8`, "printenv GITHUB_TOKEN"},
	pass: []string{
		`[ -n "$OPENAI_API_KEY" ] && echo set`, `curl -H "Authorization: Bearer $TOKEN" https://example.com`,
		`echo "$GITHUB_TOKEN" | gh auth login --with-token`, "echo $TOKEN_FILE $MAX_TOKENS $CACHE_KEY",
	},
}, {
	id:     "show-token",
	ask:    true,
	reason: "it prints a credential",
	advice: "Capture it in a variable, as in TOKEN=$(…), and pass that on, with set -x off.",
	forms: []form{
		{program: "gh", sub: "auth token", test: isShown},
		{program: "gh|glab", sub: "auth status", flags: "-t|--show-token", test: isShown},
		{program: "git", sub: "credential fill", test: isShown},
		{program: "gcloud", sub: "** print-access-token|print-identity-token", test: isShown},
		{program: "gcloud", sub: "secrets versions access", unless: "--out-file", test: isShown},
		{program: "az", sub: "account get-access-token", test: isShown},
		{program: "az", sub: "keyvault secret show", test: isShown},
		{program: "aws", sub: "* get-secret-value|get-login-password|get-session-token|export-credentials", test: isShown},
		{program: "aws", sub: "configure get *secret*|*token*", test: isShown},
		{program: "kubectl|oc", sub: "get secret|secrets|secret/*", flags: "-o=yaml|-o=json|-o=*.data*", test: isShown},
		{program: "kubectl|oc", sub: "config view", flags: "--raw", test: isShown},
		{program: "aws", sub: "ssm get-parameter*", flags: "--with-decryption", test: isShown},
		{program: "terraform|tofu", sub: "state pull", test: isShown},
		{program: "heroku", sub: "auth:token|config", test: isShown},
		{program: "doppler", sub: "secrets", unless: "set delete upload --only-names", test: isShown},
		{program: "npm|pnpm|yarn", sub: "config get *_auth*|*AuthToken", test: isShown},
		{program: "rails|rake", sub: "credentials:show", test: isShown},
		{program: "fly|flyctl", sub: "auth token", test: isShown},
		{program: "security", sub: "find-generic-password|find-internet-password", flags: "-w|-g", test: isShown},
		{program: "vault", sub: "kv get", test: isShown},
		{program: "vault", sub: "read", unless: "sys/*", test: isShown},
		{program: "op", sub: "read", unless: "-o|--out-file", test: isShown},
	},
	match: []string{"gh auth token", "gh auth status --show-token", "gcloud auth print-access-token | cat", "kubectl get secret db -o yaml"},
	pass:  []string{"TOKEN=$(gh auth token)", "gh auth status", "aws ecr get-login-password | docker login --password-stdin registry.example.com"},
}}

func isShown(c *effect.Command) bool { return c.Shown() }

// showsSecretVariable reports whether the agent would see the value of a variable that is named like a secret.
func showsSecretVariable(c *effect.Command) bool {
	return slices.ContainsFunc(c.PrintedVars(), func(name effect.Word) bool { return isSecretName(name.Text) }) && c.Shown()
}

// isSecretName goes by how a name ends: API_TOKEN is a secret, and TOKEN_FILE is not.
func isSecretName(name string) bool {
	name = strings.TrimRight(strings.ToUpper(name), digits+"_")
	const (
		secret = "*SECRET|*TOKEN|*PASSWORD|*PASSWD|*PASSPHRASE|*CREDENTIAL|*CREDENTIALS|*APIKEY|*?_KEY|*?_PASS|*?_PWD|*?_PAT|" +
			"*DATABASE_URL|*_DSN|*CONNECTION_STRING|*SECRET_KEY_*|*API_KEY_*|*_SECRET_*"
		harmless = "*PUBLIC*|*PUBLISHABLE*|*_FILE|*_PATH|*_DIR|*_NAME|*_ID|*_ARN|*_SET|HAS_*|*CACHE_KEY|*SORT_KEY|*PRIMARY_KEY|" +
			"*ISSUE_KEY|*PROJECT_KEY|*PAGE_TOKEN|*NEXT_TOKEN|*APPLICATION_CREDENTIALS|*TEST_PASS|*TESTS_PASS|*ALL_PASS|*TOTAL_PASS|" +
			"N_PASS|NUM_PASS|*COUNT_PASS|*OBJECT_KEY|OLD_PWD|ORIG_PWD"
	)
	return anyOf(secret, name) && !anyOf(harmless, name)
}
