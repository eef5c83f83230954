name: slicedrift
description: Checks that an Event Model and its code tell the same story, or writes the drift report.
branding:
  icon: git-pull-request
  color: orange
inputs:
  command:
    description: >-
      `check` annotates the findings and fails on them. `breaking` does the same for changes that stored events would
      not survive. `report` writes the drift report.
    default: check
  working-directory:
    description: The folder to run in.
    default: .
  since:
    description: >-
      A git reference. Only what came since HEAD branched from it is shown. `breaking` needs it, and it needs
      `fetch-depth` 0.
    default: ""
  fail-on:
    description: For `check` and `breaking`, the mildest severity that fails the step (error, warning, note or never).
    default: error
  out:
    description: For `report`, the folder to write to.
    default: slicedrift-report
  history:
    description: For `report`, how far to look back. Needs `fetch-depth` 0.
    default: 30d
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    # Inputs reach the shell as variables only, so none of them can run as code.
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        COMMAND: ${{ inputs.command }}
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
        OUT: ${{ inputs.out }}
        HISTORY: ${{ inputs.history }}
      run: |
        home="$RUNNER_TEMP/slicedrift"
        if [ ! -d "$home" ]; then
          "$PYTHON" -m venv "$home"
          PATH="$home/bin:$home/Scripts:$PATH" python -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        fi
        export PATH="$home/bin:$home/Scripts:$PATH"
        status=0
        case "$COMMAND" in
          check | breaking)
            options=("--fail-on=$FAIL_ON")
            [ -z "$SINCE" ] || options+=("--since=$SINCE")
            slicedrift "$COMMAND" "${options[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
            slicedrift "$COMMAND" "${options[@]}" --format github || status=$?
            ;;
          report)
            slicedrift report "--out=$OUT" "--history=$HISTORY" \
              "--source-url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_SHA" || status=$?
            [ ! -f "$OUT/report.md" ] || cat "$OUT/report.md" >>"$GITHUB_STEP_SUMMARY"
            ;;
          *)
            echo "::error::The input 'command' must be check, breaking or report."
            status=2
            ;;
        esac
        exit "$status"
