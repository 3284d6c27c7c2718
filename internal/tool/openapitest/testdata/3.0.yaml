openapi: 3.0.3
info: {title: Garden, version: "1"}
paths:
  /beds/{bed}:
    parameters:
      - $ref: '#/components/parameters/bed'
      - {name: limit, in: query, schema: {type: string}}
    get:
      operationId: read
      parameters:
        - {name: limit, in: query, required: true, schema: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 10}}
        - {name: Soil, in: header, schema: {type: string, enum: [clay, root]}}
      responses:
        "200": {$ref: '#/components/responses/Plant'}
    post:
      operationId: sow
      requestBody: {$ref: '#/components/requestBodies/Sowing'}
      responses:
        "200": {description: Crop., content: {application/json: {schema: {$ref: '#/components/schemas/Crop'}}}}
    patch:
      operationId: optional_body
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Plant'}}}}
      responses: {"204": {description: Done.}}
    put:
      operationId: closed_body
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {depth: {type: number}, name: {type: string}}
              anyOf: [{required: [depth]}, {required: [name]}]
      responses: {"204": {description: Done.}}
  /rows/{bed}:
    parameters: [{$ref: '#/components/parameters/bed'}]
    post:
      operationId: counted_body
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, minProperties: 1, properties: {name: {type: string}}}}}
      responses: {"204": {description: Done.}}
    put:
      operationId: list_body
      requestBody:
        content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Plant'}}}}
      responses:
        "200": {description: Names., content: {application/json: {schema: {type: array, items: {type: string, maxLength: 4}}}}}
components:
  parameters:
    bed: {name: bed, in: path, required: true, schema: {type: string, maxLength: 4}}
  requestBodies:
    Sowing:
      required: true
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/Plant'
              - {type: object, required: [rows], properties: {rows: {type: integer}, depth: {type: number, maximum: 9}}}
  responses:
    Plant: {description: A plant., content: {application/json: {schema: {$ref: '#/components/schemas/Plant'}}}}
  schemas:
    Plant:
      type: object
      required: [id, name, code]
      properties:
        id: {type: integer, readOnly: true}
        code: {type: string, writeOnly: true}
        name: {type: string, nullable: true}
        depth: {$ref: '#/components/schemas/Depth', maximum: 1, nullable: true}
        seed:
          type: object
          required: [lot]
          properties: {lot: {type: string, readOnly: true}, age: {type: integer}}
    Depth: {type: number, minimum: 0, exclusiveMinimum: true}
    Crop:
      oneOf: [{$ref: '#/components/schemas/Root'}, {$ref: '#/components/schemas/Leaf'}]
      discriminator: {propertyName: kind, mapping: {root: '#/components/schemas/Root', clay: '#/components/schemas/Leaf'}}
    Root: {type: object, properties: {kind: {type: string}, girth: {type: integer}}}
    Leaf: {type: object, properties: {kind: {type: string}, girth: {type: number, maximum: 9}}}
