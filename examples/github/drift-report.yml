# Copy to .github/workflows/, and put the repository that you take slicedrift from in place of OWNER/slicedrift.
name: Drift report
on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the trend and the ages come from git
      - uses: OWNER/slicedrift@main
        with:
          command: report
          history: 30d
      - if: ${{ !cancelled() }} # a broken file fails the step, and the report says which
        uses: actions/upload-artifact@v4
        with:
          name: drift-report
          path: slicedrift-report
