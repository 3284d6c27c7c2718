# Both always run, since no pattern can tell a file that a contract refers to, and pre-commit passes no deleted one.
- id: toolprobe-lint
  name: toolprobe lint
  description: Find the faults of the tool contracts.
  entry: toolprobe pre-commit --lint
  language: golang
  files: (^|/)toolprobe\.ya?ml$
  always_run: true
  require_serial: true
- id: toolprobe-diff
  name: toolprobe diff
  description: Find what breaks between HEAD and the tool contracts. For another ref, set args.
  entry: toolprobe pre-commit
  args: [HEAD]
  language: golang
  files: (^|/)toolprobe(\.config)?\.ya?ml$
  always_run: true
  require_serial: true
