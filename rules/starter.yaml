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

# Built-in rules to switch off, by id. This takes `bulkhead trust`.
disable:
  # - git-stash-drop
