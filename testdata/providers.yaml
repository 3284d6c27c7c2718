contract: v1
$defs:
  Node:
    properties: {label: string, next: {$ref: "#/$defs/Node", description: The next one.}}
    required: [label]
tools:
  - name: plan
    title: Plan
    description: Plan a bed.
    annotations: {readOnlyHint: true, idempotentHint: true}
    args:
      bed: {type: string, pattern: '^\p{L}+$', minLength: 1, format: uri}
      rows: {type: integer, minimum: 1, default: 2}
      crop: {enum: [pea, leek]}
      tags: array
      chain: {$ref: "#/$defs/Node"}
      size: {oneOf: [integer, {allOf: [{type: object, properties: {w: number}}, {properties: {h: number}, required: [h]}]}]}
    required_args: [bed]
    forbidden_args: [token]
    output_schema: {properties: {id: string}}
  - name: find
    description: ""
    input_schema:
      anyOf:
        - {properties: {id: string, near: string}, required: [id, near]}
        - {properties: {id: integer}, required: [id]}
  - name: ping
    description: Check the service.
    input_schema: {type: object}
