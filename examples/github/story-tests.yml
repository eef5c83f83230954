# Copy to .github/workflows/, and put the repository that you take slicedrift from in place of OWNER/slicedrift.
# A pull request asks for tests with two lines in its description:
#   Story: SHOP-12
#   Pages: /cart, /checkout
name: Story tests
on:
  pull_request:
    types: [opened, edited]
permissions:
  contents: write
concurrency: story-tests-${{ github.event.pull_request.number }}
jobs:
  write:
    # A fork's branch gets no secrets, and cannot be pushed to.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.head_ref }}
      - run: npm ci --ignore-scripts # TypeScript, and the types of Cypress or Playwright
      - run: pipx install 'slicedrift[llm] @ git+https://github.com/OWNER/slicedrift'
      # Past months' costs are not on a fresh runner, so set run-budget under [llm] in slicedrift.toml.
      - name: Write the feature and its test
        env:
          SLICEDRIFT_LLM_BASE_URL: ${{ vars.LLM_BASE_URL }}
          SLICEDRIFT_LLM_MODEL: ${{ vars.LLM_MODEL }}
          SLICEDRIFT_LLM_API_KEY: ${{ secrets.LLM_API_KEY }}
          SLICEDRIFT_PAGES_URL: ${{ vars.PAGES_URL }}
          JIRA_URL: ${{ vars.JIRA_URL }}
          JIRA_EMAIL: ${{ vars.JIRA_EMAIL }}
          JIRA_API_TOKEN: ${{ secrets.JIRA_API_TOKEN }}
        # The description goes from the event's file through a pipe, so no shell ever reads it.
        run: |
          jq --raw-output '.pull_request.body // ""' "$GITHUB_EVENT_PATH" |
            slicedrift story pull-request - --framework cypress --report "$GITHUB_STEP_SUMMARY"
      - name: Commit them for review
        run: |
          for folder in features cypress/e2e e2e; do
            if [ -d "$folder" ]; then git add "$folder"; fi
          done
          if ! git diff --cached --quiet; then
            git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --message "Add the story's tests, for review"
            git push origin "HEAD:refs/heads/$GITHUB_HEAD_REF"
          fi
