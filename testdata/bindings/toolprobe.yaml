contract: v1
instructions: "Say \"PACKAGE\".\nThen ask."
$defs:
  Place:
    description: A point on the map.
    properties:
      name: string
      near: {$ref: "#/$defs/Place", nullable: true}
    required: [name]
  Tags: {items: string}
  Result: {enum: [ok, late]}
  Filter:
    anyOf:
      - {type: object, properties: {all: {items: {$ref: "#/$defs/Filter"}}}, required: [all]}
      - {type: object, properties: {field: string, is: {type: [string, number, boolean]}}, required: [field, is]}
tools:
  - name: get_weather
    description: |
      Forecast the weather. */ `quoted`
      //go:generate touch pwned
      +build ignore
    annotations: {readOnlyHint: true}
    args:
      place: {$ref: "#/$defs/Place"}
      days: {type: integer, minimum: 1, maximum: 14, default: 3, description: How far ahead to look.}
      units: {enum: [metric, imperial], default: metric}
      tags: {$ref: "#/$defs/Tags", default: [daily]}
      note: {type: [string, "null"], deprecated: true}
      mail: {type: string, pattern: '^(?!\.)[a-z.]+@\S+$', format: date}
    required_args: [place]
    forbidden_args: [token]
    output_schema:
      properties:
        sky: {enum: [clear, rain]}
        hours: {items: number}
        status: {$ref: "#/$defs/Result"}
        alert:
          oneOf:
            - {type: object, properties: {kind: {const: wind}, knots: integer}, required: [kind, knots]}
            - {type: object, properties: {kind: {const: ice}}, required: [kind]}
      required: [sky, hours]
    mock_success: {sky: rain, hours: [1.5]}
    mock_errors:
      - {name: timeout, response: {error: too slow}, expected_recovery_contains: try again}
  - name: odd names
    description: Any name works.
    deprecated: {sunset: 2030-01-31, replaced_by: get_weather}
    input_schema:
      properties:
        "+1": boolean
        "-1": boolean
        type: string
        año: integer
        a.b: string
        "a,b": string
        城市: string
        "": string
        user_id: string
        userId: string
        extra: string
        MarshalJSON: string
        size: {type: integer, default: 1}
        get_size: integer
        op: {enum: ["<", "<=", "", mHz, MHz, 1.5, 15, null]}
      additionalProperties: false
    forbidden_args: [admin_token]
  - name: shapes
    description: Shapes.
    args:
      where: {$ref: "#/$defs/Filter"}
      point: {type: array, prefixItems: [number, number, string], minItems: 2, items: false}
      row: {type: array, prefixItems: [string], items: integer}
      counts: {properties: {total: integer}, additionalProperties: integer}
      env: {type: object, patternProperties: {"^(?!_)[A-Z_]+$": string}, additionalProperties: false}
      id: {type: integer, minimum: 0, maximum: 18446744073709551615}
      huge: {type: integer, maximum: 1e30}
      anything: {}
      cleared: {type: [array, "null"], items: {type: [integer, "null"]}, maxItems: 9223372036854775807}
      by:
        anyOf:
          - {title: short, type: object, properties: {code: {type: string, maxLength: 2}}}
          - {title: long, type: object, properties: {code: {type: string, minLength: 3}}}
      to:
        anyOf:
          - {type: object, properties: {phone: string, name: string}, required: [phone]}
          - {type: object, properties: {email: {type: string, minLength: 3}, name: string}, required: [email]}
    output_schema: {$ref: "#/$defs/Place"}
