- id: toolprobe-lint
  name: toolprobe lint
  description: Find the faults of a tool contract.
  entry: toolprobe lint
  language: golang
  files: (^|/)toolprobe\.ya?ml$
- id: toolprobe-diff
  name: toolprobe diff
  description: Find what breaks between HEAD and each contract that changed. For another ref, set args.
  entry: toolprobe pre-commit
  args: [HEAD]
  language: golang
  files: (^|/)toolprobe(\.config)?\.ya?ml$
  require_serial: true
