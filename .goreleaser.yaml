version: 2
project_name: bulkhead

before:
  hooks:
    - make manual

builds:
  - main: ./cmd/bulkhead
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - { src: bin/completions/*, dst: completions }
      - { src: bin/man/*, dst: man }

nfpms:
  - formats: [deb]
    maintainer: The bulkhead authors <bulkhead@example.invalid>
    description: Guard for the tool calls of coding agents
    license: MIT
    section: devel
    contents:
      - { src: bin/completions/bulkhead.bash, dst: /usr/share/bash-completion/completions/bulkhead }
      - { src: bin/completions/bulkhead.zsh, dst: /usr/share/zsh/vendor-completions/_bulkhead }
      - { src: bin/completions/bulkhead.fish, dst: /usr/share/fish/vendor_completions.d/bulkhead.fish }
      - { src: bin/man/*, dst: /usr/share/man/man1/ }
      - { src: LICENSE, dst: /usr/share/doc/bulkhead/copyright }

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}~dev.{{ .ShortCommit }}"
