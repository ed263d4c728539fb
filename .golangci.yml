version: "2"

run:
  build-tags: [agents, e2e]

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - errorlint
    - gochecknoinits
    - gocritic
    - intrange
    - mirror
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - usetesting
    - wastedassign
  settings:
    gocritic:
      # Asking whether a literal set holds a character is not a swapped argument.
      disabled-checks: [argOrder, ifElseChain]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: error-return
        - name: error-strings
        - name: exported
        - name: increment-decrement
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
