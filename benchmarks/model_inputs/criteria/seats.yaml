acceptance_criteria:
  - id: SEAT-1
    description: selling seats raises the number sold
    inputs: {show: {capacity: 10, sold: 4}, seats: 3}
    expected: {sold: 7}
  - id: SEAT-2
    description: a show cannot be oversold
    inputs: {show: {capacity: 10, sold: 9}, seats: 2}
    expected: {error: Not enough seats}
