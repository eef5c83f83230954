acceptance_criteria:
  - {id: FINE-1, description: the fine is 2 for each day late, inputs: {days_late: 3}, expected: 6}
  - {id: FINE-2, description: the fine is at most 20, inputs: {days_late: 30}, expected: 20}
  - {id: FINE-3, description: negative days are refused, inputs: {days_late: -1}, expected: {error: Days cannot be negative}}
