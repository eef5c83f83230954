name: slicedrift
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      SLICEDRIFT_URL: ${{ vars.SLICEDRIFT_URL }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # --since needs the commit that the branch started from
      - run: pipx install "git+${SLICEDRIFT_URL:?Set this repository variable to the git URL of slicedrift}"
      - run: slicedrift check --since "origin/$GITHUB_BASE_REF" --format github%PATHS%
