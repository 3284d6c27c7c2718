contract: v1
tools:
  - name: book
    description: Book seats on a train.
    args:
      seats: {type: integer, maximum: 6, description: How many seats.}
      note: {type: string, description: A note for the crew.}
      coach: {type: string, description: The coach to sit in.}
