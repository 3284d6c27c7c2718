contract: v1
tools:
  - name: book
    description: Book seats.
    args:
      to: string
      seats: integer
      price: number
      window: boolean
      note: {type: string, nullable: true}
      stops: {items: {properties: {city: string, minutes: integer}}}
      card: {properties: {kind: string, digits: string}}
      tags: {additionalProperties: string, type: object}
      any: {}
      pay:
        anyOf:
          - {type: object, properties: {cash: integer}}
          - {type: object, properties: {voucher: string, pin: string}, required: [voucher]}
    output_schema: {properties: {code: string, paid: boolean}, required: [code]}
    mock_success: {code: usual}
    mock_errors:
      - {name: busy, response: {error: "try `again`"}, expected_recovery_contains: again}
      - {name: unknown, response: {error: no such place}, expected_recovery_contains: place}
    mock_cases:
      - {when: {to: Atlantis}, error: unknown}
      - {when: {to: Oslo}, times: 2, error: busy, delay_ms: 1}
      - {when: {to: Oslo}, times: 1, delay_ms: 1}
      - {when: {to: Oslo, seats: 2}, result: {code: pair, paid: yes}}
      - {when: {price: 19.90}, result: {code: cheap}}
      - {when: {window: no}, result: {code: aisle}}
      - {when: {note: null}, result: {code: no note}}
      - {when: {note: ""}, result: {code: blank note}}
      - {when: {stops: []}, result: {code: direct}}
      - {when: {stops: [{city: Ås}, {}]}, result: {code: two stops}}
      - {when: {card: {kind: visa}}, result: {code: visa}}
      - {when: {tags: {__proto__: a}}, result: {code: proto}}
      - {when: {tags: {constructor: a}}, result: {code: constructor}}
      - {when: {any: 1}, result: {code: one}}
      - {when: {any: {$ref: "#"}}, result: {code: data}}
      - {when: {pay: {pin: "1"}}, result: {code: pin}}
  - name: read
    description: Read a file.
    args: {path: string}
    mock_success: " `a` \"\"\" ${b} \\n\n\u2028😀\""
    mock_errors: [{name: locked, response: {error: "${locked}\u00a0"}, expected_recovery_contains: later}]
    mock_cases:
      - {times: 1, error: locked}
      - {when: {path: empty}, result: ""}
      - {when: {path: json}, result: '{"a": 1}', delay_ms: 1}
  - name: stall
    description: Take an hour, once.
    args: {id: string}
    mock_success: done
    mock_errors: [{name: down, response: {error: down}, expected_recovery_contains: later}]
    mock_cases: [{times: 1, delay_ms: 3600000}]
