components:
  parameters:
    limit: {name: limit, in: query, schema: {type: integer, maximum: 9}}
  schemas:
    Bed: {type: object, required: [soil], properties: {soil: {$ref: '#/components/schemas/Soil'}}}
    Soil: {type: string, enum: [clay, sand]}
