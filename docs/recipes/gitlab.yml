# Add to .gitlab-ci.yml, set WIKIGEN_SOURCE to where you install wikigen from, and create a pipeline schedule.
# For the reasons in merge requests and issues, add a masked, protected variable GITLAB_TOKEN: an access token with
# the role Reporter and the scope read_api. The job's own token cannot read them.
pages:
  image: python:3.12
  resource_group: wiki
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  variables:
    GIT_DEPTH: "0"
    HF_HOME: $CI_PROJECT_DIR/.wikigen-models
    WIKIGEN_SOURCE: git+https://example.com/OWNER/wikigen.git
  cache:
    - key: wikigen
      when: always
      paths: [.wikigen, .wikigen-models]
    # For gitlab-review.yml. Any branch may read or replace this copy, so this job only writes it.
    # - {key: wikigen-review, paths: [.wikigen], policy: push, unprotect: true}
  script:
    - python -P -m pip install --quiet "$WIKIGEN_SOURCE"
    - wikigen build --gitlab "$CI_PROJECT_PATH" --gitlab-url "$CI_SERVER_URL" --summary wiki-summary.md
    - wikigen check
    - rm -rf public && cp -r .wikigen/site public
  artifacts:
    paths: [public, wiki-summary.md]
