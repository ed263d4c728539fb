package rules

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/rules/internal/form"
)

// credentialForms are the commands that print a credential.
var credentialForms = []form.Form{
	// Code hosts and registries.
	{Program: "gh|glab", Verbs: "auth token, auth status -t|--show-token, config get *token, auth git-credential get"},
	{Program: "glab", Sub: "variable get|export", Test: namesSecret},
	{Program: "git", Verbs: "credential fill, credential-* get"},
	{Program: "docker-credential-*|git-credential-*", Sub: "get"},
	{Program: "npm|pnpm|yarn", Verbs: "config get *_auth*|*AuthToken, token create"},
	{Program: "uv|hf|wrangler|doctl", Sub: "auth token"},

	// Clouds and clusters.
	{Program: "gcloud", Verbs: `** print-access-token|print-identity-token|print-refresh-token|get-key-string|get-auth-string,
		secrets versions access unless --out-file, sql generate-login-token`},
	{Program: "az", Verbs: `account get-access-token, keyvault secret show, acr|appconfig credential show|list,
		ad sp create-for-rbac, ad app|sp credential reset, ** keys list|renew, ** list-keys|list-connection-strings|list-publishing-*,
		storage account show-connection-string, search admin-key show, webapp|functionapp config appsettings|connection-string list`},
	{Program: "aws", Verbs: `configure get *secret*|*token*, ssm get-parameter* --with-decryption, eks get-token,
		sts assume-role*|assume-root|get-federation-token, sso get-role-credentials, rds generate-db-auth-token, kms decrypt,
		* *get-secret-value|get-login-password|get-session-token|get-authorization-token|export-credentials|create-access-key,
		redshift get-cluster-credentials*, ec2 create-key-pair, lambda get-function* --query=*Environment*, ` + awsHelp},
	{Program: "doctl", Verbs: "databases|db connection|conn, registry docker-config, kubernetes|k8s cluster kubeconfig show"},
	{Program: "docker|podman", Verbs: "** inspect -f=*.Env*|--format=*.Env*"},
	{Program: "argocd", Verbs: "admin initial-password, account generate-token"},
	{Program: "aws-vault", Sub: "export"},
	{Program: "kubectl|oc", Verbs: `get secret|secrets|secret/* -o=yaml|-o=json|-o=*.data*, config view --raw|--flatten,
		create token, whoami -t|--show-token, view-secret`},
	{Program: "terraform|tofu", Verbs: `state pull, show|output -json, -show-sensitive,
		output *password*|*secret*|*token*|*_key unless *public* *_arn *_id *_name`},
	{Program: "pulumi", Verbs: "--show-secrets, config get *assword*|*ecret*|*oken*|*Key"},

	// Hosts of applications.
	{Program: "heroku", Verbs: "auth:token|config|*pg:credentials:url|redis:credentials|authorizations:create"},
	{Program: "heroku|dokku|netlify", Sub: "config:get|env:get", Test: namesSecret},
	{Program: "convex", Sub: "env get", Test: namesSecret},
	{Program: "convex", Sub: "env list"},
	{Program: "dokku", Sub: "config|config:show|config:export"},
	{Program: "netlify|ntl", Verbs: "env:list --plain|--json, database|db --show-credentials"},
	{Program: "railway", Sub: "variables|variable|vars|var", Unless: "--set set delete"},
	{Program: "fly|flyctl", Verbs: "auth token, tokens create"},
	{Program: "firebase", Sub: "*:secrets:access|functions:config:get|login:ci"},
	{Program: "supabase", Verbs: "projects api-keys, encryption get-root-key"},
	{Program: "supabase", Sub: "status", Test: showsMoreThanURLs},
	{Program: "eas", Verbs: "env:list --include-sensitive"},
	{Program: "turso", Verbs: "auth token, db|group tokens create, auth api-tokens mint"},
	{Program: "neonctl|neon", Verbs: "connection-string|cs unless --psql"},
	{Program: "pscale", Verbs: "password|service-token create"},
	{Program: "rclone", Verbs: "config show|dump"},
	{Program: "stripe", Sub: "config", Flags: "--list"},

	// Password managers and the system's keychain.
	{
		Program: "pass|gopass|passage", Sub: "*",
		Unless: "ls list find search init insert add edit rm remove delete mv rename cp copy git sync help version -c|--clip",
	},
	{Program: "op", Verbs: `read|inject unless -o|--out-file, item get --reveal|--otp|--format=json,
		document get unless -o|--out-file, signin --raw`},
	{Program: "bw|rbw", Verbs: "get unless username template folder, list items, export --raw, unlock --raw"},
	{Program: "lpass", Verbs: "show unless -c|--clip, export"},
	{Program: "keepassxc-cli", Verbs: "show -s|--show-protected|-a|--attributes, export"},
	{Program: "security", Verbs: "find-generic-password|find-internet-password -w|-g, dump-keychain -d"},
	{Program: "getent", Sub: "shadow|gshadow"},
	{Program: "secret-tool|keyring", Sub: "lookup|search|get"},

	// Stores of secrets, and encrypted files.
	{Program: "vault|bao", Verbs: "kv get, read unless sys/*, print token, token create|lookup"},
	{Program: "doppler|infisical", Sub: "secrets|export", Unless: "set delete upload folders --only-names --output-file"},
	{Program: "bws", Sub: "secret get|list"},
	{Program: "chamber", Sub: "read|export|env", Unless: "-o|--output-file"},
	{Program: "sops|ejson", Verbs: "decrypt, -d|--decrypt", Unless: "-i|--in-place --output"},
	{Program: "age|rage|gpg|gpg2", Flags: "-d|--decrypt", Unless: "-o|--output *.tar*|*.tgz*"},
	{Program: "ansible-vault", Verbs: "view, decrypt --output=-"},
	{Program: "rails|rake", Sub: "credentials:show|credentials:fetch"},

	// What sets up a project's environment prints the values of its settings files.
	{Program: "mise", Sub: "env|e|hook-env"},
	{Program: "mise", Sub: "set", Unless: "*=*", Test: namesSecret},
	{Program: "direnv", Sub: "export"},
	{Program: "artisan", Verbs: "key:generate --show, config:show database|services|mail|filesystems|app|app.key|services.*.key|*password|*secret"},
	{Program: "django-admin|manage.py", Verbs: "diffsettings"},
	{Program: "dotnet", Verbs: "user-secrets list"},
}

// namesSecret reports whether the setting that a command's last word names may be a secret.
func namesSecret(c *effect.Command) bool {
	return len(c.Operands) == 0 || !secret.IsPublicName(c.Operands[len(c.Operands)-1].Text)
}

// showsMoreThanURLs reports whether a command's output goes anywhere but to a search for its lines of URLs.
func showsMoreThanURLs(c *effect.Command) bool {
	return c.Out == nil || !slices.ContainsFunc(c.Out.Readers, func(reader *effect.Command) bool {
		return !reader.Has("--invert-match") && slices.ContainsFunc(reader.Words, func(w effect.Word) bool {
			return w.Inert && strings.HasSuffix(strings.ToUpper(w.Text), "URL") && !strings.Contains(w.Text, "|")
		})
	})
}

// showsNoValues reports whether a command's output goes unseen, or its --query picks only names from it.
func showsNoValues(c *effect.Command) bool {
	query, _ := c.Value("--query")
	return !flow.Shown(c) || secret.PicksNames(query.Text)
}
