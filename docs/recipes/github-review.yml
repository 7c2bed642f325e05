# Copy to .github/workflows/review.yml, beside the workflow of github.yml, whose wiki it reads.
name: Review

on: pull_request

concurrency:
  group: wikigen-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: OWNER/wikigen@main
        with:
          mode: review
