acceptance_criteria:
  - {id: AC-1, description: a bill is split evenly, inputs: {cents: 900, people: 3}, expected: [300, 300, 300]}
  - {id: AC-2, description: the first person pays the odd cent of a bill, inputs: {cents: 101, people: 2}, expected: [51, 50]}
