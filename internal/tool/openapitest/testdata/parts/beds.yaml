post:
  operationId: split
  parameters: [{$ref: 'shared.yaml#/components/parameters/limit'}]
  requestBody:
    required: true
    content: {application/json: {schema: {$ref: 'shared.yaml#/components/schemas/Bed'}}}
  responses:
    "200": {description: The bed., content: {application/json: {schema: {$ref: 'shared.yaml#/components/schemas/Bed'}}}}
