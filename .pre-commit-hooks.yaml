- id: toolprobe-lint
  name: toolprobe lint
  description: Find the faults of a tool contract.
  entry: toolprobe lint
  language: golang
  files: (^|/)toolprobe\.ya?ml$
- id: toolprobe-diff
  name: toolprobe diff
  description: Find what breaks between HEAD and toolprobe.yaml. For another ref or file, set args.
  entry: toolprobe diff
  args: [HEAD]
  language: golang
  files: (^|/)toolprobe(\.config)?\.ya?ml$
  pass_filenames: false
