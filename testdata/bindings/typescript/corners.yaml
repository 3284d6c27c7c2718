contract: v1
instructions: "Back\\slash, `tick`, ${process.exit(1)}, \u2028 and \u202e."
$defs:
  Record: {properties: {a: string}, description: "@internal"}
  Promise: {type: object, additionalProperties: {$ref: "#/$defs/Promise"}}
  Handler: {enum: ["*/", "${x}", "\\"]}
  Base: {type: object, properties: {terms: {type: array, items: {$ref: "#/$defs/Sum"}}}}
  Sum:
    oneOf:
      - allOf: [{$ref: "#/$defs/Base"}, {properties: {op: {const: add}}, required: [op]}]
      - allOf: [{$ref: "#/$defs/Base"}, {properties: {op: {const: mul}}, required: [op]}]
  HasA: {properties: {a: {}}}
tools:
  - name: then
    description: "*/ process.exit(1) /* `tick` ${process.exit(1)} \\ \u2028 \u202e\n@ts-expect-error"
    args:
      record: {$ref: "#/$defs/Record"}
      promise: {$ref: "#/$defs/Promise"}
      handler: {$ref: "#/$defs/Handler", default: "*/"}
      pair: {type: array, prefixItems: [{type: string, description: The key.}, {type: [integer, "null"]}]}
  - name: __proto__
    description: Keys that every object has.
    input_schema:
      type: object
      properties: {__proto__: integer, constructor: string, toJSON: string, "": boolean}
      required: [__proto__]
      additionalProperties: false
  - name: contact
    description: Either or.
    input_schema:
      type: object
      properties:
        email: string
        phone: string
        ids: {type: array, items: integer}
        size: {anyOf: [{type: string, maxLength: 1}, {type: string, minLength: 5}, integer]}
      oneOf: [{required: [email]}, {required: [phone]}]
  - name: sum
    description: A recursive union.
    args: {sum: {$ref: "#/$defs/Sum"}}
  - name: unevaluated
    description: What a keyword may not see.
    args:
      cousins: {$ref: "#/$defs/HasA", allOf: [{unevaluatedProperties: false}]}
      closed: {allOf: [{properties: {a: string}}, {properties: {b: string}}], unevaluatedProperties: false}
      list: {prefixItems: [string], unevaluatedItems: integer}
      keys: {patternProperties: {'^a\-': {minimum: 1}, '^[a]\-': {maximum: 2}}}
