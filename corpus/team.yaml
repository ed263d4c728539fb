# The "team" rule set: one entry of each kind that a user can write.
bashToolPatterns:
  - pattern: '\bgit\s+reset\s+--hard\b'
    reason: loses work
  - pattern: '\bgit\s+push\s+.*--force(?!-with-lease)'
    reason: overwrites the remote
  - pattern: '\bTRUNCATE\s+TABLE\b'
    reason: deletes every row
  - pattern: '\bnpm\s+install\s+-g\b'
    reason: installs outside the project
    ask: true
blocked_commands: ["rm -rf", "curl | bash", "DROP DATABASE"]
ask_rules:
  - pattern: git push origin main
    message: This goes straight to main.
commands:
  - id: forced-rollback
    program: helm
    subcommand: rollback
    flags: --force
    reason: it replaces live objects
zero_access_paths: ["/secrets.yml"]
askAccessPaths: ["db/seed.sql"]
read_only_zones: ["dist/*", "!dist/.gitkeep", "~/notes.txt", "home/"]
noDeletePaths: ["*.log"]
