openapi: 3.1.0
info: {title: Garden, version: "1"}
paths:
  /beds: {$ref: parts/beds.yaml}
  /rows:
    post:
      operationId: siblings
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [depth]
              properties:
                depth: {$ref: '#/components/schemas/Depth', maximum: 9}
                name: {type: [string, "null"]}
      responses: {"204": {description: Done.}}
components:
  schemas:
    Depth: {type: number, exclusiveMinimum: 0}
