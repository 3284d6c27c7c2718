contract: v1
instructions: "\"\"\" \\ \u2028 \u202e"
$defs:
  None: {type: "null"}
  Literal: {enum: ["\"\"\"", "\\", "\u202e", "\U000e0001", ""]}
  Handler: {type: object, properties: {str: string, list: {items: string}, int: integer, Handler: {$ref: "#/$defs/Handler"}}}
  ﬁle: {type: object, properties: {ﬁ: string, fi: integer, __x: string}}
  file: {type: object, properties: {l: string, O: string, match: string, año: {enum: [1.0, 1e3, -2]}}}
  Tree: {items: {$ref: "#/$defs/Tree"}, type: array}
  JSON:
    description: "# mypy: ignore-errors\n# mypy: no-such-flag\n# ruff: noqa\n# fmt: on\nends in a quote \""
    anyOf:
      - {type: [string, number, "null"]}
      - {type: array, items: {$ref: "#/$defs/JSON"}}
      - {type: object, additionalProperties: {$ref: "#/$defs/JSON"}}
  Leaf: {type: object, properties: {kind: {const: true}, up: {$ref: "#/$defs/Node"}}, required: [kind]}
  Node: {anyOf: [{$ref: "#/$defs/Leaf"}, {type: object, properties: {kind: {const: 1.5}}, required: [kind]}]}
tools:
  - name: import
    description: "\"\"\"\"\" \\N{x} \\ # type: ignore \u2028 \u202e \u200b \0 ends in a backslash \\"
    args:
      a: {$ref: "#/$defs/Literal", description: "\""}
      b: {$ref: "#/$defs/Handler"}
      c: {$ref: "#/$defs/ﬁle"}
      d: {$ref: "#/$defs/file"}
      e: {$ref: "#/$defs/None"}
      "# noqa: nothing": {enum: [a], description: "# type: ignore"}
      "\"\"\"": {enum: [b], default: b}
    output_schema: {$ref: "#/$defs/JSON"}
    mock_errors: [{name: "\"", response: {error: "\"\"\"\u202e"}}]
  - name: str
    description: Shadows a builtin.
    args: {leaf: {$ref: "#/$defs/Leaf"}, tree: {$ref: "#/$defs/Tree"}}
  - {name: list, description: Shadows another.}
  - {name: calls, description: Is a member of Mock., output_schema: {}}
  - {name: __init__, description: Is special.}
  - {name: 3d, description: Starts with a digit.}
  - name: limits
    description: Keywords for which the library alone would be wrong.
    args:
      most: {maximum: 1e30}
      unique: {uniqueItems: true}
      word: {pattern: '^\w+$'}
      slow: {pattern: '^(a|a)*\1$'}
      keys: {patternProperties: {'^\p{Lu}$': integer}, unevaluatedProperties: false}
      long: {type: array, prefixItems: [string, string, string, string, string, string, string, string, string, integer]}
