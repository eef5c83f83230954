acceptance_criteria:
  - {id: AC-1, description: bump raises the minor version, inputs: {part: minor, version: "1.4"}, expected: "1.5"}
  - {id: AC-2, description: a major bump resets the minor version, inputs: {part: major, version: "1.4"}, expected: "2.0"}
