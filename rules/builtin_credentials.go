package rules

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/rules/internal/form"
)

// credentialForms are the commands that print a credential.
var credentialForms = []form.Form{
	// Code hosts and registries.
	{Program: "gh|glab", Verbs: "auth token, auth status -t|--show-token, config get *token, auth git-credential get", Test: flow.Shown},
	{Program: "glab", Sub: "variable get|export", Test: showsSetting},
	{Program: "git", Verbs: "credential fill, credential-* get", Test: flow.Shown},
	{Program: "docker-credential-*|git-credential-*", Sub: "get", Test: flow.Shown},
	{Program: "npm|pnpm|yarn", Verbs: "config get *_auth*|*AuthToken, token create", Test: flow.Shown},
	{Program: "uv|hf", Sub: "auth token", Test: flow.Shown},

	// Clouds and clusters.
	{Program: "gcloud", Test: flow.Shown, Verbs: `** print-access-token|print-identity-token|print-refresh-token|get-key-string|get-auth-string,
		secrets versions access unless --out-file, sql generate-login-token`},
	{Program: "az", Test: showsValues, Verbs: `account get-access-token, keyvault secret show, acr|appconfig credential show|list,
		ad sp create-for-rbac, ad app|sp credential reset, ** keys list|renew, ** list-keys|list-connection-strings|list-publishing-*,
		storage account show-connection-string, search admin-key show, webapp|functionapp config appsettings|connection-string list`},
	{Program: "aws", Test: showsValues, Verbs: `configure get *secret*|*token*, ssm get-parameter* --with-decryption, eks get-token,
		sts assume-role*|assume-root|get-federation-token, sso get-role-credentials, rds generate-db-auth-token, kms decrypt,
		* *get-secret-value|get-login-password|get-session-token|get-authorization-token|export-credentials|create-access-key,
		redshift get-cluster-credentials*, ec2 create-key-pair, lambda get-function* --query=*Environment*, ` + awsHelp},
	{Program: "doctl", Verbs: "databases|db connection|conn, registry docker-config, kubernetes|k8s cluster kubeconfig show", Test: flow.Shown},
	{Program: "docker|podman", Verbs: "** inspect -f=*.Env*|--format=*.Env*", Test: flow.Shown},
	{Program: "argocd", Verbs: "admin initial-password, account generate-token", Test: flow.Shown},
	{Program: "aws-vault", Sub: "export", Test: flow.Shown},
	{Program: "kubectl|oc", Test: flow.Shown, Verbs: `get secret|secrets|secret/* -o=yaml|-o=json|-o=*.data*, config view --raw|--flatten,
		create token, whoami -t|--show-token, view-secret`},
	{Program: "terraform|tofu", Test: flow.Shown, Verbs: `state pull, show|output -json, -show-sensitive,
		output *password*|*secret*|*token*|*_key unless *public* *_arn *_id *_name`},
	{Program: "pulumi", Verbs: "--show-secrets, config get *assword*|*ecret*|*oken*|*Key", Test: flow.Shown},

	// Hosts of applications.
	{Program: "heroku", Verbs: "auth:token|config|*pg:credentials:url|redis:credentials|authorizations:create", Test: flow.Shown},
	{Program: "heroku|netlify", Sub: "config:get|env:get", Test: showsSetting},
	{Program: "convex", Sub: "env get", Test: showsSetting},
	{Program: "convex", Sub: "env list", Test: flow.Shown},
	{Program: "dokku", Sub: "config|config:show|config:export", Test: flow.Shown},
	{Program: "dokku", Sub: "config:get", Test: showsSetting},
	{Program: "netlify|ntl", Verbs: "env:list --plain|--json, database|db --show-credentials", Test: flow.Shown},
	{Program: "railway", Sub: "variables|variable|vars|var", Unless: "--set set delete", Test: flow.Shown},
	{Program: "fly|flyctl", Verbs: "auth token, tokens create", Test: flow.Shown},
	{Program: "wrangler|doctl", Sub: "auth token", Test: flow.Shown},
	{Program: "firebase", Sub: "*:secrets:access|functions:config:get|login:ci", Test: flow.Shown},
	{Program: "supabase", Verbs: "projects api-keys, encryption get-root-key", Test: flow.Shown},
	{Program: "eas", Verbs: "env:list --include-sensitive", Test: flow.Shown},
	{Program: "turso", Verbs: "auth token, db|group tokens create, auth api-tokens mint", Test: flow.Shown},
	{Program: "neonctl|neon", Verbs: "connection-string|cs unless --psql", Test: flow.Shown},
	{Program: "pscale", Verbs: "password|service-token create", Test: flow.Shown},
	{Program: "rclone", Verbs: "config show|dump", Test: flow.Shown},
	{Program: "stripe", Sub: "config", Flags: "--list", Test: flow.Shown},

	// Password managers and the system's keychain.
	{
		Program: "pass|gopass|passage", Sub: "*", Test: flow.Shown,
		Unless: "ls list find search init insert add edit rm remove delete mv rename cp copy git sync help version -c|--clip",
	},
	{Program: "op", Test: flow.Shown, Verbs: `read|inject unless -o|--out-file, item get --reveal|--otp|--format=json,
		document get unless -o|--out-file, signin --raw`},
	{Program: "bw|rbw", Verbs: "get unless username template folder, list items, export --raw, unlock --raw", Test: flow.Shown},
	{Program: "lpass", Verbs: "show unless -c|--clip, export", Test: flow.Shown},
	{Program: "keepassxc-cli", Verbs: "show -s|--show-protected|-a|--attributes, export", Test: flow.Shown},
	{Program: "security", Verbs: "find-generic-password|find-internet-password -w|-g, dump-keychain -d", Test: flow.Shown},
	{Program: "getent", Sub: "shadow|gshadow", Test: flow.Shown},
	{Program: "secret-tool|keyring", Sub: "lookup|search|get", Test: flow.Shown},

	// Stores of secrets, and encrypted files.
	{Program: "vault|bao", Verbs: "kv get, read unless sys/*, print token, token create|lookup", Test: flow.Shown},
	{Program: "doppler|infisical", Sub: "secrets|export", Unless: "set delete upload folders --only-names --output-file", Test: flow.Shown},
	{Program: "bws", Sub: "secret get|list", Test: flow.Shown},
	{Program: "chamber", Sub: "read|export|env", Unless: "-o|--output-file", Test: flow.Shown},
	{Program: "sops|ejson", Verbs: "decrypt, -d|--decrypt", Unless: "-i|--in-place --output", Test: flow.Shown},
	{Program: "age|rage|gpg|gpg2", Flags: "-d|--decrypt", Unless: "-o|--output *.tar*|*.tgz*", Test: flow.Shown},
	{Program: "ansible-vault", Verbs: "view, decrypt --output=-", Test: flow.Shown},
	{Program: "rails|rake", Sub: "credentials:show|credentials:fetch", Test: flow.Shown},

	// What sets up a project's environment prints the values of its settings files.
	{Program: "mise", Sub: "env|e|hook-env", Test: flow.Shown},
	{Program: "mise", Sub: "set", Unless: "*=*", Test: showsSetting},
	{Program: "direnv", Sub: "export", Test: flow.Shown},
	{Program: "artisan", Verbs: "config:show database|services|mail|filesystems|app|app.key|services.*.key|*password|*secret", Test: flow.Shown},
	{Program: "django-admin|manage.py", Verbs: "diffsettings", Test: flow.Shown},
	{Program: "dotnet", Verbs: "user-secrets list", Test: flow.Shown},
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
