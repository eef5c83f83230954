# Add to .gitlab-ci.yml, set SLICEDRIFT_URL to the git URL that you take slicedrift from, and add a pipeline schedule.
.slicedrift:
  image: python:3.12
  variables:
    GIT_DEPTH: "0" # --since and --history read earlier commits
  before_script:
    - pip install --quiet "git+$SLICEDRIFT_URL"
    # A merged-results pipeline builds on the target branch's commit. In any other, the first variable is empty.
    - BASE="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"

drift:
  extends: .slicedrift
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - slicedrift check --since "$BASE" --format junit --output junit.xml || true
    - slicedrift check --since "$BASE"
  artifacts:
    when: always
    reports:
      junit: junit.xml

# GitLab finds what is new or fixed by comparing with the target branch's report. So both list all findings.
drift-quality:
  extends: .slicedrift
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - slicedrift check --fail-on never --format gitlab --output code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json

stored-events:
  extends: .slicedrift
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - slicedrift breaking --since "$BASE"

drift-report:
  extends: .slicedrift
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - slicedrift report --history 30d --source-url "$CI_PROJECT_URL/-/blob/$CI_COMMIT_SHA"
  artifacts:
    when: always
    paths:
      - slicedrift-report
