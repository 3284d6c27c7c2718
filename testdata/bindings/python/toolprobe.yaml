contract: v1
instructions: Find a train before you book it.
formats: assert
unknown_args: reject
$defs:
  Train:
    type: object
    properties:
      id: string
      kind: {enum: [local, express]}
      platform: {type: [integer, "null"], default: null}
    required: [id, kind]
  Filter:
    anyOf:
      - {type: object, properties: {op: {const: all}, of: {items: {$ref: "#/$defs/Filter"}}}, required: [op, of]}
      - {type: object, properties: {op: {const: any}, of: {items: {$ref: "#/$defs/Filter"}}}, required: [op, of]}
      - {type: object, properties: {op: {const: is}, name: string}, required: [op, name]}
tools:
  - name: find_train
    title: Find a train
    description: Find the next train.
    annotations: {readOnlyHint: true}
    args:
      from: {type: string, description: Where the journey starts.}
      to: string
      day: {type: string, format: date}
      seats: {type: integer, minimum: 1, maximum: 9, default: 1}
      near: {type: array, prefixItems: [number, number], minItems: 2, items: false}
      where: {$ref: "#/$defs/Filter"}
      note: {type: [string, "null"], default: null}
    required_args: [to]
    forbidden_args: [token]
    output_schema:
      type: object
      properties:
        train: {$ref: "#/$defs/Train", nullable: true}
        delay:
          oneOf:
            - {type: object, properties: {cause: {const: snow}, depth: number}, required: [cause, depth]}
            - {type: object, properties: {cause: {const: strike}}, required: [cause]}
      required: [train]
      additionalProperties: false
    mock_success: {train: {id: R10, kind: local, platform: null}}
    mock_errors:
      - {name: timeout, response: {error: too slow}, expected_recovery_contains: try again}
  - name: notify
    description: Tell a passenger.
    input_schema:
      type: object
      properties:
        email: string
        phone: string
        price: {type: number, multipleOf: 0.01}
      oneOf: [{required: [email]}, {required: [phone]}]
  - name: listStations
    description: List the stations.
    args: {}
    output_schema: {type: object, properties: {names: {type: array, items: string}}, required: [names]}
