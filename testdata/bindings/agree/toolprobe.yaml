# Where validators are known to differ. No property here takes null, so a null can only stand for an absent one.
contract: v1
formats: assert
unknown_args: reject
$defs:
  Part:
    properties:
      a: {type: string, format: date}
      b: {$ref: "#/$defs/Part"}
      c: {items: {$ref: "#/$defs/Part"}}
tools:
  - name: formats
    description: Formats.
    args:
      a: {type: string, format: email}
      b: {type: string, format: date-time}
      c: {type: string, format: uuid}
  - name: more_formats
    description: More formats.
    args:
      a: {type: string, format: uri}
      b: {type: string, format: ipv4}
      c: {type: string, format: date}
  - name: patterns
    description: Patterns.
    args:
      a: {type: string, pattern: '^\d+$'}
      b: {type: string, pattern: '(?i)^\p{L}\b'}
      c: {type: string, pattern: '^(?!a).$'}
  - name: numbers
    description: Numbers.
    args:
      a: {type: number, multipleOf: 0.01}
      b: {type: integer, exclusiveMinimum: 1}
      c: {enum: [1, "1", 19.99]}
  - name: sizes
    description: Sizes.
    args:
      a: {type: string, maxLength: 1}
      b: {type: array, items: {type: [number, boolean]}, uniqueItems: true}
    forbidden_args: [c]
  - name: nested
    description: Recursion.
    args:
      a: {$ref: "#/$defs/Part"}
      b: {items: {$ref: "#/$defs/Part"}}
      c: boolean
  - name: either
    description: One of two.
    input_schema:
      properties: {a: string, b: number, c: boolean}
      oneOf: [{required: [a]}, {required: [b]}]
