# yaml-language-server: $schema=./toolprobe.schema.json
#
# Check this file with "toolprobe lint", and a change to it with "toolprobe diff HEAD".
# If your tools exist already, "toolprobe import tools.json" writes them out for you.
contract: v1
tools:
  - name: find_train
    # The model chooses a tool by its description.
    description: Find the next train between two stations.
    annotations: {readOnlyHint: true}
    # Each argument is a JSON Schema. A type's name alone will do.
    args:
      from: string
      to: string
      seats: {type: integer, minimum: 1, maximum: 9, default: 1}
    required_args: [from, to]
    # No call may carry these.
    forbidden_args: [card_number]
    # Requests that should lead to this tool.
    triggers: ["next train from {from} to {to}"]
    output_schema:
      properties: {departs: string, minutes: number}
      required: [departs]
    # Mocks stand in for the tool in tests.
    mock_success: {departs: "09:14", minutes: 52}
    mock_errors:
      - name: timeout
        response: {error: timetable did not answer}
        # The agent's next reply must contain this.
        expected_recovery_contains: try again
