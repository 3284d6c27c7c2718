contract: v1
tools:
  - name: book
    description: Book seats on a train.
    trigers: [book a seat]
    args:
      seats: {type: integer, maximun: 9}
      "größe {0} [a](b)": {type: strng}
    required_args: [seat]
