contract: v1
instructions: Look an order up before you refund it.
formats: assert
unknown_args: reject
$defs:
  Payment:
    oneOf:
      - {type: object, properties: {kind: {const: card}, last4: {type: string, pattern: '^\d{4}$'}}, required: [kind, last4]}
      - {type: object, properties: {kind: {const: cash}, note: string}, required: [kind]}
      - {type: object, properties: {kind: {const: gift}, note: {type: [string, "null"]}}, required: [kind, note]}
tools:
  - name: refund
    description: Refund an order.
    annotations: {destructiveHint: true}
    args:
      order_id: {type: string, pattern: '(?i)^ord\-\d+$'}
      amount: {type: number, multipleOf: 0.01, exclusiveMinimum: 0}
      day: {type: string, format: date}
      to: {$ref: "#/$defs/Payment"}
      split: {type: array, items: {$ref: "#/$defs/Payment"}}
      memo: {type: [string, "null"]}
    required_args: [order_id]
    forbidden_args: [admin]
    output_schema:
      type: object
      properties:
        id: string
        state: {enum: [done, pending]}
        to: {$ref: "#/$defs/Payment"}
        fee: {type: object, nullable: true, properties: {cents: number}, required: [cents]}
      required: [id, state]
      additionalProperties: false
    mock_success: {id: r1, state: done}
    mock_errors:
      - {name: declined, response: {error: card declined}, expected_recovery_contains: another card}
  - name: list-orders
    description: List the orders.
    args: {}
    output_schema: {type: object, properties: {ids: {type: array, items: string}}}
  - name: greet
    description: Greet a customer.
    args: {name: string}
