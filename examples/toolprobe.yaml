contract: v1
tools:
  - name: find_train
    description: Find the next train between two stations.
    annotations: {readOnlyHint: true}
    args:
      from: {type: string, examples: [Oslo]}
      to: {type: string, examples: [Bergen]}
      seats: {type: integer, minimum: 1, maximum: 9, default: 1}
    required_args: [from, to]
    forbidden_args: [card_number]
    triggers: ["next train from {from} to {to}"]
    output_schema:
      properties: {departs: string, minutes: number}
      required: [departs]
    mock_success: {departs: "09:14", minutes: 52}
    mock_errors:
      - name: timeout
        response: {error: timetable did not answer}
        expected_recovery_contains: "try again"
