version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      # A failed write to a buffered writer is reported by its Flush.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    rules:
      # Its callers are the generated packages.
      - {path: gen/internal/support/, linters: [unused, unparam]}
      - {linters: [errcheck], source: 'defer .*\.Close\(\)'}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
