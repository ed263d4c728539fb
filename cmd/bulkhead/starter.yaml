# Rules for coding agents in this project. They add to the built-in ones.
# `bulkhead rules` lists what is in force, and `bulkhead rules test` checks it.
# Keep patterns in single quotes. Paths read like .gitignore.

# No access of any kind.
zeroAccessPaths:
  # - 'config/secrets/'

# No write or delete.
readOnlyPaths:
  # - 'vendor/'

# No delete.
noDeletePaths:
  # - 'migrations/'

# Commands, matched by their words however they are spelled.
blocked_commands:
  # - 'make deploy'

ask_rules:
  # - pattern: 'git push'
  #   message: 'About to push. Continue?'

# Tools, by name. * is a wildcard.
tools:
  # - 'mcp__prod_db__*'
  # - name: 'WebFetch'
  #   ask: true

# Built-in rules that are off until named here.
enable:
  # - deploy

# Other rules files, named from this file's directory.
include:
  # - 'team-rules.yaml'

# The keys below loosen, so each user confirms them with `bulkhead trust`.

# Built-in rules to switch off, by id.
disable:
  # - git-stash-drop

# Commands that a built-in rule lets pass.
allow:
  # - rule: git-push-force
  #   program: git
  #   subcommand: push origin
  #   operands: 'preview/*'

# What your own tools do with their arguments.
programs:
  # - name: acme
  #   options: '-o|--output=write -n|--dry-run:dry'
  #   operands: 'read...'
