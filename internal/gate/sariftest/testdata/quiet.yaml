config: v1
rules:
  required-arg-missing: off
