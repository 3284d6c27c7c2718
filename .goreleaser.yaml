version: 2
project_name: toolprobe

builds:
  - main: ./cmd/toolprobe
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    # With the v, as "go install" reports it.
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/*.md, examples/*.yaml]

checksum:
  name_template: checksums.txt
