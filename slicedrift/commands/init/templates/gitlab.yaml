slicedrift:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # --since needs the commit that the branch started from
  script:
    - pip install --quiet "git+${SLICEDRIFT_URL:?Set this CI/CD variable to the git URL of slicedrift}"
    - slicedrift check --since "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"%PATHS%
