# Add to .gitlab-ci.yml beside the job of gitlab.yml, and uncomment that job's second cache, which this one reads.
# It needs no token: the merge requests and issues that the nightly job fetched are in that cache.
wikigen-review:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  allow_failure: true
  variables:
    GIT_DEPTH: "0"
    WIKIGEN_SOURCE: git+https://example.com/OWNER/wikigen.git
  cache: {key: wikigen-review, paths: [.wikigen], policy: pull, unprotect: true}
  script:
    - test -f .wikigen/current || { echo "There is no wiki in the cache; run the job that builds it."; exit 1; }
    - python -P -m pip install --quiet "$WIKIGEN_SOURCE"
    - range="$CI_MERGE_REQUEST_DIFF_BASE_SHA..${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
    - wikigen review "$range" --markdown > wikigen-review.md
    - wikigen review "$range"
  artifacts:
    expose_as: wikigen review
    paths: [wikigen-review.md]
