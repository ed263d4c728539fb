package rules

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/secret"
)

// credentialForms are the commands that print a credential.
var credentialForms = []form{
	// Code hosts and registries.
	{program: "gh|glab", verbs: "auth token, auth status -t|--show-token, config get *token, auth git-credential get", test: flow.Shown},
	{program: "glab", sub: "variable get|export", test: showsSetting},
	{program: "git", verbs: "credential fill, credential-* get", test: flow.Shown},
	{program: "docker-credential-*|git-credential-*", sub: "get", test: flow.Shown},
	{program: "npm|pnpm|yarn", verbs: "config get *_auth*|*AuthToken, token create", test: flow.Shown},
	{program: "uv|hf", sub: "auth token", test: flow.Shown},

	// Clouds and clusters.
	{program: "gcloud", test: flow.Shown, verbs: `** print-access-token|print-identity-token|print-refresh-token|get-key-string|get-auth-string,
		secrets versions access unless --out-file, sql generate-login-token`},
	{program: "az", test: showsValues, verbs: `account get-access-token, keyvault secret show, acr|appconfig credential show|list,
		ad sp create-for-rbac, ad app|sp credential reset, ** keys list|renew, ** list-keys|list-connection-strings|list-publishing-*,
		storage account show-connection-string, search admin-key show, webapp|functionapp config appsettings|connection-string list`},
	{program: "aws", test: showsValues, verbs: `configure get *secret*|*token*, ssm get-parameter* --with-decryption, eks get-token,
		sts assume-role*|assume-root|get-federation-token, sso get-role-credentials, rds generate-db-auth-token, kms decrypt,
		* *get-secret-value|get-login-password|get-session-token|get-authorization-token|export-credentials|create-access-key,
		redshift get-cluster-credentials*, ec2 create-key-pair, lambda get-function* --query=*Environment*, ` + awsHelp},
	{program: "doctl", verbs: "databases|db connection|conn, registry docker-config, kubernetes|k8s cluster kubeconfig show", test: flow.Shown},
	{program: "docker|podman", verbs: "** inspect -f=*.Env*|--format=*.Env*", test: flow.Shown},
	{program: "aws-vault", sub: "export", test: flow.Shown},
	{program: "kubectl|oc", test: flow.Shown, verbs: `get secret|secrets|secret/* -o=yaml|-o=json|-o=*.data*, config view --raw|--flatten,
		create token, whoami -t|--show-token, view-secret`},
	{program: "terraform|tofu", test: flow.Shown, verbs: `state pull, show|output -json, -show-sensitive,
		output *password*|*secret*|*token*|*_key unless *public* *_arn *_id *_name`},
	{program: "pulumi", verbs: "--show-secrets, config get *assword*|*ecret*|*oken*|*Key", test: flow.Shown},

	// Hosts of applications.
	{program: "heroku", verbs: "auth:token|config|*pg:credentials:url|redis:credentials|authorizations:create", test: flow.Shown},
	{program: "heroku|netlify", sub: "config:get|env:get", test: showsSetting},
	{program: "convex", sub: "env get", test: showsSetting},
	{program: "convex", sub: "env list", test: flow.Shown},
	{program: "dokku", sub: "config|config:show|config:export", test: flow.Shown},
	{program: "dokku", sub: "config:get", test: showsSetting},
	{program: "netlify|ntl", verbs: "env:list --plain|--json, database|db --show-credentials", test: flow.Shown},
	{program: "railway", sub: "variables|variable|vars|var", unless: "--set set delete", test: flow.Shown},
	{program: "fly|flyctl", verbs: "auth token, tokens create", test: flow.Shown},
	{program: "wrangler|doctl", sub: "auth token", test: flow.Shown},
	{program: "firebase", sub: "*:secrets:access|functions:config:get|login:ci", test: flow.Shown},
	{program: "supabase", verbs: "projects api-keys, encryption get-root-key", test: flow.Shown},
	{program: "eas", verbs: "env:list --include-sensitive", test: flow.Shown},
	{program: "turso", verbs: "auth token, db|group tokens create, auth api-tokens mint", test: flow.Shown},
	{program: "neonctl|neon", verbs: "connection-string|cs unless --psql", test: flow.Shown},
	{program: "pscale", verbs: "password|service-token create", test: flow.Shown},
	{program: "rclone", verbs: "config show|dump", test: flow.Shown},
	{program: "stripe", sub: "config", flags: "--list", test: flow.Shown},

	// Password managers and the system's keychain.
	{
		program: "pass|gopass|passage", sub: "*", test: flow.Shown,
		unless: "ls list find search init insert add edit rm remove delete mv rename cp copy git sync help version -c|--clip",
	},
	{program: "op", test: flow.Shown, verbs: `read|inject unless -o|--out-file, item get --reveal|--otp|--format=json,
		document get unless -o|--out-file, signin --raw`},
	{program: "bw|rbw", verbs: "get unless username template folder, list items, export --raw, unlock --raw", test: flow.Shown},
	{program: "lpass", verbs: "show unless -c|--clip, export", test: flow.Shown},
	{program: "keepassxc-cli", verbs: "show -s|--show-protected|-a|--attributes, export", test: flow.Shown},
	{program: "security", verbs: "find-generic-password|find-internet-password -w|-g, dump-keychain -d", test: flow.Shown},
	{program: "getent", sub: "shadow|gshadow", test: flow.Shown},
	{program: "secret-tool|keyring", sub: "lookup|search|get", test: flow.Shown},

	// Stores of secrets, and encrypted files.
	{program: "vault|bao", verbs: "kv get, read unless sys/*, print token, token create|lookup", test: flow.Shown},
	{program: "doppler|infisical", sub: "secrets|export", unless: "set delete upload folders --only-names --output-file", test: flow.Shown},
	{program: "bws", sub: "secret get|list", test: flow.Shown},
	{program: "chamber", sub: "read|export|env", unless: "-o|--output-file", test: flow.Shown},
	{program: "sops|ejson", verbs: "decrypt, -d|--decrypt", unless: "-i|--in-place --output", test: flow.Shown},
	{program: "age|rage|gpg|gpg2", flags: "-d|--decrypt", unless: "-o|--output *.tar*|*.tgz*", test: flow.Shown},
	{program: "ansible-vault", verbs: "view, decrypt --output=-", test: flow.Shown},
	{program: "rails|rake", sub: "credentials:show|credentials:fetch", test: flow.Shown},

	// What sets up a project's environment prints the values of its settings files.
	{program: "mise", sub: "env|e|hook-env", test: flow.Shown},
	{program: "mise", sub: "set", unless: "*=*", test: showsSetting},
	{program: "direnv", sub: "export", test: flow.Shown},
	{program: "artisan", verbs: "config:show database|services|mail|filesystems|app|app.key|services.*.key|*password|*secret", test: flow.Shown},
	{program: "django-admin|manage.py", verbs: "diffsettings", test: flow.Shown},
	{program: "dotnet", verbs: "user-secrets list", test: flow.Shown},
}

// showsSetting is flow.Shown for a command whose last word names the setting that it prints.
func showsSetting(c *effect.Command) bool {
	return flow.Shown(c) && (len(c.Operands) == 0 || !secret.IsPublicName(c.Operands[len(c.Operands)-1].Text))
}

// showsValues is flow.Shown for a command whose --query may pick only names from its output.
func showsValues(c *effect.Command) bool {
	query, _ := c.Value("--query")
	return flow.Shown(c) && !secret.PicksNames(query.Text)
}
