contract: v1
tools:
  - {name: book, description: Book., args: {seats: integer}}
  - {name: book, description: Book again., args: {seats: integer}}
