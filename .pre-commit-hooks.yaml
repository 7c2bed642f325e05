# It runs the wikigen that built the wiki, from the PATH. It only tells, so it stops no commit, even with no wiki.
- id: wikigen-review
  name: wikigen review
  description: Show the reasons that the staged change disturbs, and what was tried before.
  entry: sh -c 'wikigen review --staged "$@" || true' wikigen-review
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
