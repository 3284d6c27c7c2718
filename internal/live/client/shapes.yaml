# What the official TypeScript client asks of a server's results: InitializeResultSchema, ListToolsResultSchema and CallToolResultSchema
# in src/types.ts of @modelcontextprotocol/sdk 1.32. Where it asks for any object, it takes a list too.
$defs:
  initialize:
    type: object
    required: [protocolVersion, capabilities, serverInfo]
    properties:
      protocolVersion: {enum: ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"]}
      capabilities:
        type: object
        properties:
          experimental: &objects {type: object, additionalProperties: &anyObject {type: [object, array]}}
          extensions: *objects
          logging: *anyObject
          completions: *anyObject
          tasks: &object {type: object}
          prompts: &changing {type: object, properties: {listChanged: &flag {type: boolean}}}
          tools: *changing
          resources: {type: object, properties: {listChanged: *flag, subscribe: *flag}}
      serverInfo:
        type: object
        required: [name, version]
        properties:
          name: &text {type: string}
          version: *text
          title: *text
          description: *text
          websiteUrl: *text
          icons: &icons
            type: array
            items:
              type: object
              required: [src]
              properties: {src: *text, mimeType: *text, sizes: &texts {type: array, items: *text}, theme: {enum: [light, dark]}}
      instructions: *text
      _meta: *object

  page:
    required: [tools]
    properties: {nextCursor: *text, _meta: *object}

  # A tool under any version of the protocol.
  statelessTool:
    type: object
    required: [name, inputSchema]
    properties:
      name: *text
      title: *text
      description: *text
      icons: *icons
      inputSchema: {type: object, required: [type], properties: {type: {const: object}}}
      outputSchema: *object
      annotations:
        type: object
        properties: {title: *text, readOnlyHint: *flag, destructiveHint: *flag, idempotentHint: *flag, openWorldHint: *flag}
      _meta: *object

  tool:
    $ref: "#/$defs/statelessTool"
    properties:
      inputSchema: {properties: {properties: *objects, required: *texts}}
      outputSchema: {required: [type], properties: {type: {const: object}, properties: *objects, required: *texts}}
      execution: {type: object, properties: {taskSupport: {enum: [required, optional, forbidden]}}}

  # The result of a call under any version of the protocol.
  statelessResult:
    type: object
    properties:
      isError: *flag
      _meta: *object
      content:
        type: array
        items:
          type: object
          required: [type]
          properties: {annotations: *object, _meta: *object}
          anyOf:
            - {properties: {type: {const: text}, text: *text}, required: [text]}
            - {properties: {type: {const: image}, data: *text, mimeType: *text}, required: [data, mimeType]}
            - {properties: {type: {const: audio}, data: *text, mimeType: *text}, required: [data, mimeType]}
            - {properties: {type: {const: resource_link}, uri: *text, name: *text}, required: [uri, name]}
            - required: [resource]
              properties:
                type: {const: resource}
                resource:
                  type: object
                  required: [uri]
                  properties: {uri: *text, mimeType: *text}
                  anyOf: [{required: [text], properties: {text: *text}}, {required: [blob], properties: {blob: *text}}]

  result:
    $ref: "#/$defs/statelessResult"
    properties: {structuredContent: *object}
