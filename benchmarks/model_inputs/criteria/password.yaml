acceptance_criteria:
  - {id: PW-1, description: a long password with a digit is strong, inputs: {password: correcthorse7}, expected: true}
  - {id: PW-2, description: a short password is not strong, inputs: {password: horse7}, expected: false}
  - {id: PW-3, description: a password needs a digit, inputs: {password: correcthorses}, expected: false}
