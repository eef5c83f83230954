acceptance_criteria:
  - {id: AC-1, description: greet prints the name, inputs: {name: Ada}, expected: {output: "Hello, Ada"}}
  - {id: AC-2, description: greet fails without a name, expected: {status: 2, message: Name is missing}}
