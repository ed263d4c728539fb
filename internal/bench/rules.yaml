# The rules of a large team, for the benchmark: 90 regexes and 110 paths.

bashToolPatterns:
  # Files and disks
  - pattern: '\brm\s+(-\w+\s+)*-\w*[rR]\w*f'
    reason: Removes a tree with no way back
  - pattern: '\brm\s+.*--no-preserve-root'
    reason: Lifts rm's last safeguard
  - pattern: '\bsudo\s+(rm|mv|dd)\b'
    reason: Changes files as root
  - pattern: '\bshred\s'
    reason: Overwrites a file for good
  - pattern: '\bfind\s+/\s.*-delete\b'
    reason: Deletes across the whole machine
  - pattern: '\btruncate\s+(-s\s*|--size=)0\b'
    reason: Empties a file
    ask: true
  - pattern: '\bchmod\s+(-\w+\s+)*(0?777|a\+rwx)\b'
    reason: Opens files to every user
  - pattern: '\bchown\s+(-\w+\s+)*root\b'
    reason: Hands files to root
  - pattern: '\bmkfs(\.\w+)?\s'
    reason: Formats a disk
  - pattern: '\bdd\s+.*\bof=/dev/(sd|nvme|disk)'
    reason: Writes over a disk
  - pattern: '\b(fdisk|parted|wipefs)\s+/dev/'
    reason: Changes a partition table

  # Git. The lease is the one forced push that we accept.
  - pattern: '\bgit\s+push\b.*\s--force(?!-with-lease)'
    reason: Overwrites the work of others
  - pattern: '\bgit\s+push\s+(\S+\s+)*-f\b'
    reason: Overwrites the work of others
  - pattern: '\bgit\s+push\s+\S+\s+(--delete\s|:\S)'
    reason: Deletes a shared branch
    ask: true
  - pattern: '\bgit\s+push\s+\S+\s+(main|release/\S+)\s*$'
    reason: These branches change by review only
    ask: true
  - pattern: '\bgit\s+reset\s+(\S+\s+)?--hard\b'
    reason: Throws away uncommitted work
  - pattern: '\bgit\s+clean\s+-\w*f'
    reason: Deletes untracked files
  - pattern: '\bgit\s+checkout\s+(--\s+)?\.\s*$'
    reason: Throws away uncommitted work
    ask: true
  - pattern: '\bgit\s+stash\s+(drop|clear)\b'
    reason: Loses stashed work
    ask: true
  - pattern: '\bgit\s+branch\s+(\S+\s+)*-D\b'
    reason: Deletes a branch that is not merged
    ask: true
  - pattern: '\bgit\s+commit\b.*\s--no-verify\b'
    reason: Skips the commit hooks
  - pattern: '\bgit\s+filter-(branch|repo)\b'
    reason: Rewrites history
  - pattern: '\bgit\s+update-ref\s+-d\b'
    reason: Deletes a reference
  - pattern: '\bgit\s+config\s+--(global|system)\s+\S+\s+\S'
    reason: Changes settings outside the project
    ask: true
  - pattern: '\bgh\s+(repo|release)\s+delete\b'
    reason: Deletes something that others rely on
  - pattern: '\bgh\s+pr\s+merge\b.*--admin'
    reason: Merges past the required checks
  - pattern: '\bgh\s+secret\s+(set|delete)\b'
    reason: Changes the secrets of CI
    ask: true

  # Processes and the machine
  - pattern: '\b(killall|pkill)\s+-(9|KILL)\b'
    reason: Kills by name, with no clean-up
  - pattern: '\b(shutdown|reboot|poweroff)(\s+-\w+)*(\s+now)?\s*$'
    reason: Stops the machine
  - pattern: '\bsystemctl\s+(stop|disable|mask)\s'
    reason: Stops a service
    ask: true
  - pattern: '\bcrontab\s+-r\b'
    reason: Deletes every scheduled job
  - pattern: '\biptables\s+(-F|--flush)\b'
    reason: Drops the firewall's rules
  - pattern: '\bufw\s+(disable|reset)\b'
    reason: Switches the firewall off
  - pattern: '\b(userdel|groupdel)\s'
    reason: Removes an account
  - pattern: '\b(curl|wget)\s[^|]*\|\s*(sudo\s+)?(ba|z)?sh\b'
    reason: Runs a download unread

  # Packages: releases come from CI.
  - pattern: '\b(npm|pnpm|yarn)\s+publish\b'
    reason: Publishes a package
  - pattern: '\bnpm\s+(unpublish|deprecate)\b'
    reason: Withdraws a package
  - pattern: '\bcargo\s+(publish|yank)\b'
    reason: Changes a published crate
  - pattern: '\btwine\s+upload\b'
    reason: Publishes a package
  - pattern: '\bgem\s+(push|yank)\b'
    reason: Changes a published gem
  - pattern: '\bpip3?\s+install\b.*--break-system-packages'
    reason: Changes the system's Python
  - pattern: '\bapt(-get)?\s+(purge|autoremove)\b'
    reason: Removes system packages
    ask: true

  # Containers and clusters
  - pattern: '\bdocker\s+(system|volume|image)\s+prune\b'
    reason: Deletes local data
    ask: true
  - pattern: '\bdocker\s+volume\s+rm\b'
    reason: Deletes a volume
    ask: true
  - pattern: '\bdocker[ -]compose\s+down\b.*\s(-v|--volumes)\b'
    reason: Deletes the development database
    ask: true
  - pattern: '\bdocker\s+run\b.*--privileged'
    reason: Gives a container the host
  - pattern: '\bdocker\s+push\s+\S+:(latest|stable)\b'
    reason: Moves a tag that is deployed
  - pattern: '\bkubectl\s+delete\s+(ns|namespace|pvc?)\b'
    reason: Deletes stored data
  - pattern: '\bkubectl\s+delete\b.*\s--all\b'
    reason: Deletes every resource of a kind
  - pattern: '\bkubectl\s+(drain|cordon)\s'
    reason: Takes a node out of service
    ask: true
  - pattern: '\bkubectl\b.*--context[= ]prod'
    reason: Acts on production
    ask: true
  - pattern: '\bkubectl\s+scale\b.*--replicas[= ]0\b'
    reason: Stops a workload
    ask: true
  - pattern: '\bhelm\s+(uninstall|rollback)\s'
    reason: Changes a release
    ask: true
  - pattern: '\bargocd\s+app\s+delete\b'
    reason: Deletes an application

  # Infrastructure
  - pattern: '\b(terraform|tofu)\s+destroy\b'
    reason: Destroys infrastructure
  - pattern: '\b(terraform|tofu)\s+apply\b.*-auto-approve'
    reason: Applies a plan that nobody has read
  - pattern: '\b(terraform|tofu)\s+state\s+(rm|push)\b'
    reason: Edits the state by hand
  - pattern: '\bpulumi\s+(destroy|stack\s+rm)\b'
    reason: Destroys a stack
  - pattern: '\bcdk\s+destroy\b'
    reason: Destroys a stack
  - pattern: '\bansible-playbook\b.*\bproduction\b'
    reason: Acts on production
    ask: true
  - pattern: '\bvault\s+(kv\s+)?(delete|destroy)\b'
    reason: Deletes a secret
  - pattern: '\baws\s+s3\s+(rb\b|rm\b.*--recursive)'
    reason: Empties a bucket
  - pattern: '\baws\s+s3\s+sync\b.*--delete'
    reason: Deletes what the source lacks
    ask: true
  - pattern: '\baws\s+ec2\s+(terminate|stop)-instances\b'
    reason: Stops servers
  - pattern: '\baws\s+rds\s+delete-db-\w+'
    reason: Deletes a database
  - pattern: '\baws\s+iam\s+(delete|detach|create-access)-\S+'
    reason: Changes who has access
  - pattern: '\baws\s+(lambda|dynamodb|eks|ecr)\s+delete-\S+'
    reason: Deletes a service
  - pattern: '\baws\s+kms\s+schedule-key-deletion\b'
    reason: Makes encrypted data unreadable
  - pattern: '\bgcloud\s+(\S+\s+){1,3}delete\b'
    reason: Deletes a cloud resource
  - pattern: '\bgsutil\s+(-m\s+)?rm\s+-r\b'
    reason: Empties a bucket
  - pattern: '\baz\s+(group|vm|aks|keyvault)\s+delete\b'
    reason: Deletes a cloud resource
  - pattern: '\bdoctl\s+\S+\s+\S+\s+delete\b'
    reason: Deletes a cloud resource
  - pattern: '\bfly(ctl)?\s+(apps|volumes)\s+destroy\b'
    reason: Destroys an application
  - pattern: '\bheroku\s+(apps:destroy|pg:reset)\b'
    reason: Destroys an application's data
  - pattern: '\bvercel\s+(rm|remove)\s'
    reason: Removes a deployment
  - pattern: '\bwrangler\s+(\S+\s+){0,2}delete\b'
    reason: Deletes a worker or its data

  # Databases
  - pattern: '\bDROP\s+(DATABASE|SCHEMA)\b'
    reason: Drops a database
  - pattern: '\bDROP\s+TABLE\b'
    reason: Drops a table
  - pattern: '\bTRUNCATE\s+(TABLE\s+)?\w+\s*;'
    reason: Empties a table
  - pattern: '\bDELETE\s+FROM\s+[\w.]+\s*(;|$)'
    reason: Deletes every row
  - pattern: '\bALTER\s+TABLE\s+\S+\s+DROP\s+COLUMN\b'
    reason: Drops a column
    ask: true
  - pattern: '\bGRANT\s+ALL\b'
    reason: Grants every right
    ask: true
  - pattern: '\b(dropdb|dropuser)\s'
    reason: Drops a database or its user
  - pattern: '\bpg_restore\b.*--clean'
    reason: Drops what it restores
    ask: true
  - pattern: '\bredis-cli\b.*\bFLUSH(ALL|DB)\b'
    reason: Empties the cache
  - pattern: '\.dropDatabase\(\)'
    reason: Drops a database
  - pattern: '\bprisma\s+(migrate\s+reset|db\s+push\b.*--force-reset)'
    reason: Resets the database
    ask: true
  - pattern: '\b(rails|rake)\s+db:(drop|reset)\b'
    reason: Resets the database
    ask: true
  - pattern: '\bmanage\.py\s+flush\b'
    reason: Empties the database
    ask: true
  - pattern: '\balembic\s+downgrade\s+base\b'
    reason: Undoes every migration
    ask: true

zeroAccessPaths:
  # Settings that hold secrets
  - '.env'
  - '.env.local'
  - '.env.*.local'
  - '.env.production'
  - '.env.staging'
  - '.envrc'
  - '.dev.vars'
  - 'secrets.yaml'
  - 'secrets.*.json'
  - '*.secret'
  - 'config/master.key'
  # Keys and certificates
  - '*.pem'
  - '*.key'
  - '*.p8'
  - '*.p12'
  - '*.jks'
  - '*.keystore'
  - '*.kdbx'
  - '*.ovpn'
  - '*.gpg'
  - 'id_rsa*'
  - 'id_ed25519*'
  # Infrastructure
  - '*.tfstate'
  - '*.tfstate.backup'
  - '*.auto.tfvars'
  - 'kubeconfig*'
  - '*-sa.json'
  - '.vault-pass'
  - 'deploy/secrets/'
  # Copies of customers' data
  - '*.dump'
  - '*.sql.gz'
  - 'backups/'
  # The user's own logins
  - '~/.ssh/'
  - '~/.gnupg/'
  - '~/.aws/'
  - '~/.azure/'
  - '~/.kube/'
  - '~/.config/gcloud/'
  - '~/.config/gh/'
  - '~/.config/op/'
  - '~/.docker/config.json'
  - '~/.password-store/'
  - '~/.netrc'
  - '~/.npmrc'
  - '~/.pgpass'
  - '~/.vault-token'
  - '~/.m2/settings.xml'

readOnlyPaths:
  # The system, and the user's shell
  - '/etc/'
  - '/usr/'
  - '/boot/'
  - '/opt/'
  - '/Library/'
  - '~/.bashrc'
  - '~/.zshrc'
  - '~/.profile'
  - '~/.gitconfig'
  - '~/.config/fish/'
  # Package managers keep these.
  - 'package-lock.json'
  - 'pnpm-lock.yaml'
  - 'yarn.lock'
  - 'Cargo.lock'
  - 'go.sum'
  - 'uv.lock'
  - 'poetry.lock'
  - 'Gemfile.lock'
  - 'composer.lock'
  - 'node_modules/'
  - '.venv/'
  - 'third_party/'
  # Generated: change the source, and build again.
  - '*.pb.go'
  - '*_pb2.py'
  - '*.gen.ts'
  - '*.generated.*'
  - '*.min.js'
  - '*.min.css'
  - '*.js.map'
  - '__generated__/'
  - 'dist/'
  - '.next/'
  - 'api/openapi.json'
  - 'db/schema.rb'

noDeletePaths:
  # History
  - '.git/'
  - 'db/migrations/'
  - 'docs/decisions/'
  - 'CHANGELOG.md'
  # What every clone needs
  - 'README.md'
  - 'LICENSE'
  - 'NOTICE'
  - 'SECURITY.md'
  - 'CONTRIBUTING.md'
  - 'CODEOWNERS'
  - 'AGENTS.md'
  - '.gitignore'
  - '.gitattributes'
  - '.editorconfig'
  - 'Makefile'
  - 'package.json'
  - 'go.mod'
  - 'pyproject.toml'
  - 'tsconfig*.json'
  # Build and deployment
  - '.github/'
  - '.gitlab-ci.yml'
  - 'Dockerfile*'
  - 'compose*.yaml'
  - '.dockerignore'
  - 'charts/'
  - 'infra/**/*.tf'
  - 'renovate.json'
  - '~/.config/systemd/'
  - 'fly.toml'
