contract: v1
tools:
  - name: book
    description: Book seats on a train.
    args:
      seats: {type: integer, maximum: 9, description: How many seats.}
      note: {type: string, description: A note for the crew.}
  - name: cancel
    description: Cancel a booking.
    args:
      booking: {type: string, description: The booking's number.}
