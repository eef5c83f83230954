# Both look at the whole project on every commit: a design, an imported fixture or a deleted test can each cause drift,
# and pre-commit would pass none of these as a file name.
- id: slicedrift
  name: slicedrift analyze
  description: Updates each code-slice.json, and stops the commit until the changes are staged.
  entry: slicedrift analyze --exit-code --require-staged
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: slicedrift-check
  name: slicedrift check
  description: Stops the commit on drift. Writes nothing.
  entry: slicedrift check --staged
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
