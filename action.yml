name: wikigen
description: Build the wiki of the checked-out repository for GitHub Pages, or review a pull request against it.

inputs:
  mode:
    description: "`build` makes the wiki. `review` comments on a pull request, from the wiki that `build` cached."
    default: build
  wiki:
    description: The wiki's folder, which is cached between runs. Give each wiki of a monorepo its own.
    default: .wikigen
  flags:
    description: More flags for `wikigen build` or `wikigen review`, quoted as in a shell.
    default: ""
  extras:
    description: Extras to install, separated by commas, such as `anthropic`.
    default: ""
  token:
    description: Reads pull requests, issues and discussions, or writes the review's comment. Leave it empty to do without them.
    default: ${{ github.token }}
  pages:
    description: Whether to upload the site as the artifact that `actions/deploy-pages` deploys.
    default: "true"

runs:
  using: composite
  steps:
    - name: Check the mode
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        case "$MODE" in
          build) ;;
          review) [ -n "$HEAD" ] || { echo "::error::The mode review needs a pull_request event."; exit 2; } ;;
          *) echo "::error::There is no such mode; choose build or review."; exit 2 ;;
        esac

    - name: Fetch the whole history
      shell: bash
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --unshallow --tags || echo "::warning::Set fetch-depth: 0 on actions/checkout."
        fi

    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install wikigen
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRAS: ${{ inputs.extras }}
      run: |
        "$PYTHON" -m venv wikigen-venv
        wikigen-venv/bin/pip install --quiet "$GITHUB_ACTION_PATH${EXTRAS:+[$EXTRAS]}"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: |
          ${{ inputs.wiki }}
          ~/.cache/huggingface
        # A cache cannot be changed, so each run saves its own and starts from the newest.
        key: wikigen:${{ inputs.wiki }}:${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: "wikigen:${{ inputs.wiki }}:"

    - name: Review
      if: ${{ inputs.mode == 'review' }}
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
        FLAGS: ${{ inputs.flags }}
        RESTORED: ${{ steps.cache.outputs.cache-matched-key }}
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        bin="$RUNNER_TEMP/wikigen-venv/bin" review="$RUNNER_TEMP/wikigen-review.md"
        if [ -z "$RESTORED" ] || [ ! -f "$WIKI/current" ]; then
          note="Not reviewed: there is no wiki in the cache. Run the workflow that builds it on the default branch."
          echo "::warning::$note"
          echo "$note" >>"$GITHUB_STEP_SUMMARY"
          exit 0
        fi
        # On pull_request_target the checkout is the base. The change is fetched to be read, and none of it is run.
        for commit in "$BASE" "$HEAD"; do
          git cat-file -e "$commit" 2>/dev/null || git fetch --quiet origin "$commit"
        done
        xargs "$bin/wikigen" review "$BASE...$HEAD" --wiki "$WIKI" --markdown <<<"$FLAGS" >"$review"
        "$bin/python" -P -m wikigen.cli.action_comment "$review" "$WIKI"

    - name: Build
      if: ${{ inputs.mode == 'build' }}
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
        FLAGS: ${{ inputs.flags }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        if [ "$GITHUB_SERVER_URL" != https://github.com ]; then export WIKIGEN_GITHUB_URL="$GITHUB_SERVER_URL"; fi
        # xargs splits the flags as a shell would, and runs nothing that is in them.
        xargs "$RUNNER_TEMP/wikigen-venv/bin/wikigen" build --wiki "$WIKI" --summary "$GITHUB_STEP_SUMMARY" <<<"$FLAGS"

    # Pull requests can restore this cache, and the clone of a URL holds every secret and excluded file.
    - name: Leave the clone out of the cache
      if: ${{ always() && inputs.mode == 'build' }}
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
      run: rm -rf "$WIKI/cache/clone"

    # Even after a failure: what was fetched or written by then has been paid for.
    - if: ${{ always() && inputs.mode == 'build' && steps.cache.outcome == 'success' }}
      uses: actions/cache/save@v5
      with:
        path: |
          ${{ inputs.wiki }}
          ~/.cache/huggingface
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check every link and citation
      if: ${{ inputs.mode == 'build' }}
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
      run: '"$RUNNER_TEMP/wikigen-venv/bin/wikigen" check --wiki "$WIKI"'

    - if: ${{ inputs.mode == 'build' && inputs.pages == 'true' }}
      uses: actions/upload-pages-artifact@v4
      with:
        path: ${{ inputs.wiki }}/site
