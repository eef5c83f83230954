# Copy to .github/workflows/, and put the repository that you take slicedrift from in place of OWNER/slicedrift.
name: Drift
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # `since` needs the commit that the branch started from
      - uses: OWNER/slicedrift@main
        with:
          since: origin/${{ github.base_ref }}
      - uses: OWNER/slicedrift@main
        if: ${{ !cancelled() }} # also where the check has failed
        with:
          command: breaking
          since: origin/${{ github.base_ref }}
