acceptance_criteria:
  - {id: AC-1, description: a slug has hyphens for spaces, inputs: {title: Hello World}, expected: hello-world}
  - {id: AC-2, description: a slug drops outer spaces, inputs: {title: " News "}, expected: news}
