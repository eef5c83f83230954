# Add to .gitlab-ci.yml, set SLICEDRIFT_URL to the git URL that you take slicedrift from, and add a pipeline schedule.
.slicedrift:
  image: python:3.12
  variables:
    GIT_DEPTH: "0" # --since and --history read earlier commits
  before_script:
    - pip install --quiet "git+$SLICEDRIFT_URL"

drift:
  extends: .slicedrift
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - slicedrift check --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format gitlab --output code-quality.json || true
    - slicedrift check --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format junit --output junit.xml || true
    - slicedrift check --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
      junit: junit.xml

stored-events:
  extends: .slicedrift
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - slicedrift breaking --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"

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
