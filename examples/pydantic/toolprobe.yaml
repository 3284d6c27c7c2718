contract: v1
instructions: ""
tools:
  - name: find_train
    description: Find today's trains between two stations.
    args:
      origin:
        type: string
        description: The station to leave from.
      destination:
        type: string
        description: The station to arrive at.
      seats:
        type: integer
        description: How many seats must be free.
        minimum: 1
        maximum: 9
        default: 1
    required_args: [origin, destination]
    output_schema:
      type: object
      title: Answer
      properties:
        departures: {type: array, items: string}
      required: [departures]
