acceptance_criteria:
  - {id: ST-1, description: a new stock has nothing available}
  - {id: ST-2, description: after receiving 3 and then 4 items the stock has 7 available}
