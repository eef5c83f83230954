acceptance_criteria:
  - {id: AC-1, description: every fourth year is a leap year, inputs: {year: 2024}, expected: true}
  - {id: AC-2, description: a century is no leap year, inputs: {year: 1900}, expected: false}
  - {id: AC-3, description: every fourth century is a leap year, inputs: {year: 2000}, expected: true}
