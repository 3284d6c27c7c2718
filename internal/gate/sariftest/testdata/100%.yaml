contract: v1
tools: [{name: book, description: Book seats., args: {}, required_args: [seat]}]
