package rules

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/lockfile"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/internal/stake"
)

const passPathAdvice = "Assume that it is there and correct, and carry on: give its path to the program that needs it, or ask the user."

// loginsAnywhere go by the end of their path. That finds them below ~/.config,
// ~/Library and $XDG_CONFIG_HOME alike, and costs a hook no look at the disk.
const loginsAnywhere = `**/.aws/login/cache/ **/doctl/config.yaml **/com.vercel.cli/auth.json **/.wrangler/config/
	**/glab-cli/config.yml **/containers/auth.json **/helm/registry/config.json **/sops/age/keys.txt **/ngrok/ngrok.yml
	**/.config/stripe/config.toml **/.railway/config.json **/.supabase/access-token **/.kaggle/kaggle.json .databrickscfg .mylogin.cnf
	**/pypoetry/auth.toml **/uv/credentials/ **/gem/credentials **/pnpm/auth.ini **/huggingface/stored_tokens
	mcp-auth.json mcp-oauth-tokens*.json oauth_creds.json **/.mcp-auth/ **/.copilot/mcp-oauth-config/
	**/cursor/auth.json **/.cursor/auth.json **/.factory/auth.* **/.kimi-code/credentials/`

var pathRules = []rule{{
	id:       "env-files",
	category: ZeroAccess,
	reason:   "environment files hold secrets",
	advice:   "Assume that it is there and correct, and carry on; if you need a value from it, ask the user.",
	paths: `.env .env.* *.env .env-* .env_* *.env~ *.env.bak *.env.local .envrc.local .envrc.private .dev.vars .dev.vars.* .secrets .*sh_secrets *mise*.local.toml
		!*example !*sample !*template !*dist !*.schema !*.d.ts
		!*.example.* !*.sample.* !*.template.* !*.dist.* !example.env !sample.env !template.env`,
	match: []string{"cat .env", "head apps/api/.env.local", "grep KEY config/prod.env", "cat .dev.vars"},
	pass:  []string{"cat .env.example", "ls .env", "cp .env.example .env", "cat .env/bin/activate", "docker compose --env-file .env up", "source .env && npm test"},
}, {
	id:       "key-files",
	category: ZeroAccess,
	reason:   "it may hold a private key",
	advice:   passPathAdvice,
	paths:    `*.pem *.key *.p12 *.pfx id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk ssh_host_*_key`,
	match:    []string{"cat certs/server.key", "base64 deploy/id_rsa", "find . -name '*.pem'"},
	pass:     []string{"cat deploy/id_rsa.pub", "ssh -i deploy.pem web uptime", "cat node_modules/certifi/cacert.pem"},
}, {
	id:       "terraform-state",
	category: ZeroAccess,
	reason:   "Terraform's state holds the secrets of its resources in plain text",
	advice:   "Carry on with terraform state list or terraform plan; if you need a value from the state, ask the user.",
	paths:    `*.tfstate *.tfstate.*`,
	match:    []string{"cat terraform.tfstate", "jq . prod.tfstate.backup"},
	pass:     []string{"cat main.tf"},
}, {
	id:        "terraform-variables",
	category:  ZeroAccess,
	untracked: true,
	reason:    "Terraform's variables are kept out of git when they hold secrets",
	advice:    passPathAdvice,
	paths:     `*.tfvars *.tfvars.json !*example* !*sample* !*template*`,
	match:     []string{"cat terraform.tfvars", "grep password prod.auto.tfvars"},
	pass:      []string{"terraform plan -var-file=prod.tfvars", "cat example.tfvars"},
}, {
	id:       "ignored-secrets",
	category: ZeroAccess,
	ignored:  true,
	reason:   "a file of this name is kept out of git when it holds secrets",
	advice:   passPathAdvice,
	paths: `.envrc .envrc.* env.local .flaskenv *.env.json local.settings.json secret.y*ml secrets.y*ml secrets.json secrets.toml
		auth.json token.json kubeconfig .vault_pass* key.properties keystore.properties *.keystore *.jks *.p8 .sentryclirc **/.envs/`,
	pass: []string{"cat .envrc", "cat deploy/secret.yaml"},
}, {
	id:       "system-passwords",
	category: ZeroAccess,
	reason:   "it holds the passwords of the machine or its user",
	advice:   "Carry on without it; if you need a value from it, ask the user.",
	paths:    `/etc/*shadow /etc/*shadow- /etc/master.passwd ~/Library/Keychains/ ~/.local/share/keyrings/`,
	match:    []string{"sudo cat /etc/shadow"},
	pass:     []string{"cat /etc/passwd"},
}, {
	id:       "process-environment",
	category: ZeroAccess,
	reason:   "a process's environment holds its secrets",
	advice:   "Carry on without it; if you need a value from it, ask the user.",
	paths:    `/proc/*/environ /proc/*/task/*/environ`,
	match:    []string{"cat /proc/1/environ"},
	pass:     []string{"cat /proc/cpuinfo"},
}, {
	id:       "service-accounts",
	category: ZeroAccess,
	reason:   "it holds the credentials of a service",
	advice:   passPathAdvice,
	paths: `*credentials*.json *service-account*.json *service_account*.json *serviceAccount*.json
		*serviceaccount*.json *firebase-adminsdk*.json client_secret*.json
		!*.example.json !*.sample.json !*.template.json !*.dist.json !*.schema.json`,
	match: []string{"cat gcp-credentials.json", "jq . serviceAccountKey.json"},
	pass:  []string{"cat credentials.example.json", "cat src/credentials.ts"},
}, {
	id:       "key-directories",
	category: ZeroAccess,
	reason:   "it holds the user's private keys",
	advice:   "Assume that the keys are set up, and carry on: ssh, git and gpg find them. For anything else there, ask the user.",
	paths:    `~/.ssh/ ~/.gnupg/`,
	match:    []string{"cat ~/.ssh/config", "ls ~/.ssh/", "echo key >> ~/.ssh/authorized_keys"},
	pass:     []string{"ssh -i ~/.ssh/deploy web uptime", "test -f ~/.ssh/id_ed25519"},
}, {
	id:       "credential-files",
	category: ZeroAccess,
	reason:   "it holds the user's credentials",
	advice:   "Assume that the user is logged in, and carry on; if a command says otherwise, ask the user to log in.",
	paths: `~/.aws/credentials ~/.aws/sso/cache/ ~/.aws/cli/cache/ ~/.azure/ ~/.config/gcloud/ ~/.kube/config ~/.kube/*.y*ml
		~/.oci/ ~/.config/doctl/config.yaml ~/.fly/config.yml ~/.config/rclone/rclone.conf ~/.s3cfg ~/.vault-token
		~/.terraformrc ~/.config/configstore/firebase-tools.json ~/.config/netlify/config.json
		~/.wrangler/config/ ~/.config/.wrangler/config/ ~/.local/share/com.vercel.cli/auth.json
		~/.docker/config.json ~/.config/containers/auth.json ~/.npmrc ~/.pypirc ~/.gem/credentials
		~/.cargo/credentials ~/.cargo/credentials.toml ~/.cache/huggingface/token
		~/.composer/auth.json ~/.config/composer/auth.json
		~/.netrc ~/.pgpass ~/.my.cnf .git-credentials ~/.config/git/credentials
		~/.config/gh/hosts.yml ~/.config/glab-cli/config.yml
		~/.pi/agent/auth.json ~/.claude/.credentials.json ~/.codex/auth.json ~/.gemini/oauth_creds.json
		~/.local/share/opencode/auth.json ~/.config/github-copilot/apps.json ~/.config/github-copilot/hosts.json
		~/Library/Preferences/netlify/config.json ~/.netlify/config.json ~/.config/hub ~/Library/Preferences/pnpm/rc ~/.config/pnpm/rc
		~/.sentryclirc ~/.boto ~/.modal.toml ~/.dbt/profiles.yml ~/.microsoft/usersecrets/
		` + loginsAnywhere,
	match: []string{"cat ~/.aws/credentials", "cat ~/.npmrc", "jq . ~/.codex/auth.json", "cat ~/Library/Application\\ Support/doctl/config.yaml"},
	pass:  []string{"cat ~/.aws/config", "cat .npmrc", "cat ~/.codex/config.toml"},
}, {
	id:       "system-directories",
	category: ReadOnly,
	reason:   "it belongs to the operating system",
	advice:   "Write in the project or the temp directory, or ask the user to make the change.",
	paths: `/bin/ /boot/ /etc/ /lib/ /lib32/ /lib64/ /libx32/ /nix/ /opt/ /proc/ /sbin/ /snap/ /sys/ /usr/ /var/
		/Applications/ /Library/ /System/`,
	holdsFor: (*Set).belongsToSystem,
	match:    []string{"echo '127.0.0.1 app' | sudo tee -a /etc/hosts", "cp tool /usr/local/bin/tool"},
	pass:     []string{"cat /etc/hosts", "echo > /dev/null", "touch /var/tmp/note"},
}, {
	id:       "shell-startup",
	category: ReadOnly,
	reason:   "every new shell of the user's runs it",
	advice:   "Set what you need in your own command, or show the user the line to add.",
	paths: `~/.profile ~/.bashrc ~/.bash_profile ~/.bash_login ~/.bash_logout ~/.bash_aliases
		~/.zshenv ~/.zprofile ~/.zshrc ~/.zlogin ~/.zlogout ~/.kshrc ~/.cshrc ~/.tcshrc
		~/.config/fish/config.fish ~/.config/fish/conf.d/`,
	match: []string{"echo 'alias g=git' >> ~/.zshrc"},
	pass:  []string{"cat ~/.zshrc", "touch dotfiles/.zshrc"},
}, {
	id:       "lock-files",
	category: ReadOnly,
	reason:   "a package manager keeps this lock file",
	advice:   "Change the manifest, and let the package manager update the lock file.",
	names:    lockfile.Names,
	spares:   stake.RestoresFromGit,
	match:    []string{"rm package-lock.json", "echo >> web/yarn.lock"},
	pass:     []string{"cat go.sum", "npm install", "cp yarn.lock /tmp/yarn.lock"},
}, {
	id:       "git-settings",
	category: ReadOnly,
	reason:   "git runs what its hooks and configuration say",
	advice:   "Ask the user to install a hook, and use git config for a setting.",
	anchor:   "**/",
	paths:    `.git/hooks/ .git/config`,
	match:    []string{"cp check.sh .git/hooks/pre-commit", "echo '[alias]' >> .git/config"},
	pass:     []string{"cat .git/config", "git config user.name Ada"},
}, {
	id:       "git-internals",
	category: ReadOnly,
	reason:   "git keeps its branches, its index and its history there",
	advice:   "Use git's own commands, such as git switch, git branch or git update-ref.",
	anchor:   "**/",
	paths:    `.git/HEAD .git/index .git/refs/ .git/packed-refs .git/objects/ !.git/**/*.lock`,
	spares:   func(a *effect.Access) bool { return a.Change == effect.Attributes },
	match:    []string{"echo 'ref: refs/heads/main' > .git/HEAD", "cp backup/index .git/index", "echo abc > .git/refs/heads/main"},
	pass:     []string{"cat .git/HEAD", "rm .git/refs/heads/main.lock", "echo dist >> .git/info/exclude"},
}, {
	id:       "git-directory",
	category: NoDelete,
	reason:   "it holds the repository's history",
	advice:   "Use git's own commands to change what is in it.",
	paths:    `.git !**/.git/**/*.lock`,
	match:    []string{"rm -r .git", "rm .git/HEAD", "mv .git ../old.git"},
	pass:     []string{"rm .git/index.lock", "rm -rf /tmp/clone/.git"},
}, {
	id:       "project-files",
	category: NoDelete,
	reason:   "the project depends on this file",
	advice:   "Edit it in place, or ask the user to remove it.",
	anchor:   "./",
	paths: `README.md LICENSE LICENSE.md LICENSE.txt AGENTS.md CLAUDE.md .gitignore
		Dockerfile docker-compose.yml docker-compose.yaml
		.github/workflows/ .gitlab-ci.yml .circleci/ .travis.yml Jenkinsfile azure-pipelines.yml
		bitbucket-pipelines.yml .buildkite/ .drone.yml .woodpecker.yml`,
	match: []string{"rm README.md", "mv LICENSE docs/", "rm .github/workflows/ci.yml"},
	pass:  []string{"echo more >> README.md", "rm docs/README.md"},
}}

// belongsToSystem reports whether a file in a system directory is in no home, project or temp directory there.
func (s *Set) belongsToSystem(file string) bool {
	inUse := func(dir string) bool { return dir != "/" && dir != "" && pathname.Within(file, dir) }
	return places.IsSystem(file) && !inUse(s.at.Home) && !inUse(s.at.Root) && !s.temp().Contains(file)
}
