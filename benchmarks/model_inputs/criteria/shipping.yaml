acceptance_criteria:
  - {id: AC-1, description: shipping costs 5 below a total of 50, inputs: {total: 49}, expected: {cost: 5}}
  - {id: AC-2, description: shipping is free from 50, inputs: {total: 50}, expected: {cost: 0}}
  - {id: AC-3, description: an empty cart is refused, inputs: {total: 0}, expected: {error: Cart is empty}}
