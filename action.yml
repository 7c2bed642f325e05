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
        # This Python finds its library only in the tool cache of GitHub's own runners, unless it is told.
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv wikigen-venv
        python="$PWD/wikigen-venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$PWD/wikigen-venv/Scripts/python.exe"; fi
        # The later steps read this file, so that the job's own steps keep their environment.
        printf 'export LD_LIBRARY_PATH=%q PYTHONUTF8=1\npython=%q\n' "$LD_LIBRARY_PATH" "$python" >wikigen-env
        "$python" -m pip install --quiet "$GITHUB_ACTION_PATH${EXTRAS:+[$EXTRAS]}"

    # What costs quota or money has a small cache of its own. A cache cannot be changed, so each run saves a
    # new one and starts from the newest.
    - id: kept
      if: ${{ inputs.mode == 'build' }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.wiki }}/kept
        key: wikigen-kept:${{ inputs.wiki }}:${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: "wikigen-kept:${{ inputs.wiki }}:"

    # A restore that fails looks like a first run. Only a look at the list tells the two apart.
    - id: listed
      if: ${{ inputs.mode == 'build' && steps.kept.outputs.cache-matched-key == '' }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.wiki }}/kept
        key: wikigen-kept:${{ inputs.wiki }}:${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: "wikigen-kept:${{ inputs.wiki }}:"
        lookup-only: true

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: |
          ${{ inputs.wiki }}/*
          !${{ inputs.wiki }}/kept
          ~/.cache/huggingface/hub
        key: wikigen-built:${{ inputs.wiki }}:${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: "wikigen-built:${{ inputs.wiki }}:"

    # Release 0.1 had one cache for everything, which is found only by the paths that it was saved with.
    - id: former
      if: ${{ steps.kept.outputs.cache-matched-key == '' && steps.cache.outputs.cache-matched-key == '' }}
      uses: actions/cache/restore@v5
      with:
        path: |
          ${{ inputs.wiki }}
          ~/.cache/huggingface
        key: "wikigen:${{ inputs.wiki }}:"
        restore-keys: "wikigen:${{ inputs.wiki }}:"

    - id: former-listed
      if: ${{ steps.former.outcome == 'success' && steps.former.outputs.cache-matched-key == '' }}
      uses: actions/cache/restore@v5
      with:
        path: |
          ${{ inputs.wiki }}
          ~/.cache/huggingface
        key: "wikigen:${{ inputs.wiki }}:"
        restore-keys: "wikigen:${{ inputs.wiki }}:"
        lookup-only: true

    - id: restored
      name: Make sure that nothing kept is lost
      if: ${{ inputs.mode == 'build' }}
      shell: bash
      env:
        MISSED: ${{ steps.listed.outputs.cache-matched-key }}${{ steps.former-listed.outputs.cache-matched-key }}
      run: |
        if [ -n "$MISSED" ]; then
          echo "::error::The cache $MISSED could not be restored, and a build without it would pay for its discussions and prose again. Run the job again, or delete that cache if it is damaged."
          exit 1
        fi

    - name: Review
      if: ${{ inputs.mode == 'review' }}
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
        FLAGS: ${{ inputs.flags }}
        RESTORED: ${{ steps.cache.outputs.cache-matched-key }}${{ steps.former.outputs.cache-matched-key }}
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        # shellcheck source=/dev/null
        . "$RUNNER_TEMP/wikigen-env"
        review="$RUNNER_TEMP/wikigen-review.md"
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
        "${python:?}" -P -m wikigen.cli.action_flags review "$BASE...$HEAD" --wiki "$WIKI" --markdown >"$review"
        "$python" -P -m wikigen.cli.action_comment "$review" "$WIKI"

    - name: Build
      if: ${{ inputs.mode == 'build' }}
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
        FLAGS: ${{ inputs.flags }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        if [ "$GITHUB_SERVER_URL" != https://github.com ]; then export WIKIGEN_GITHUB_URL="$GITHUB_SERVER_URL"; fi
        # shellcheck source=/dev/null
        . "$RUNNER_TEMP/wikigen-env"
        "${python:?}" -P -m wikigen.cli.action_flags build --wiki "$WIKI" --summary "$GITHUB_STEP_SUMMARY"

    # Pull requests can restore this cache, and the clone of a URL holds every secret and excluded file.
    - name: Leave the clone out of the cache
      if: ${{ always() && inputs.mode == 'build' }}
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
      run: rm -rf "$WIKI/cache/clone"

    # If the cache service was down at the start, what it holds by now must stay the newest.
    - id: listed-later
      if: ${{ always() && steps.restored.outcome == 'success' && steps.kept.outputs.cache-matched-key == '' }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.wiki }}/kept
        key: wikigen-kept:${{ inputs.wiki }}:${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: "wikigen-kept:${{ inputs.wiki }}:"
        lookup-only: true

    # So must the cache of release 0.1, which is not looked for again once either of the new ones exists.
    - id: former-listed-later
      if: ${{ always() && steps.restored.outcome == 'success' && steps.former-listed.outcome == 'success' }}
      uses: actions/cache/restore@v5
      with:
        path: |
          ${{ inputs.wiki }}
          ~/.cache/huggingface
        key: "wikigen:${{ inputs.wiki }}:"
        restore-keys: "wikigen:${{ inputs.wiki }}:"
        lookup-only: true

    # Even after a failure: what was fetched or written by then has been paid for.
    - if: ${{ always() && steps.restored.outcome == 'success' && steps.listed-later.outputs.cache-matched-key == '' && steps.former-listed-later.outputs.cache-matched-key == '' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ inputs.wiki }}/kept
        key: ${{ steps.kept.outputs.cache-primary-key }}

    # Only `hub`: beside it lies the token of `hf auth login`.
    - if: ${{ always() && steps.restored.outcome == 'success' && steps.former-listed-later.outputs.cache-matched-key == '' }}
      uses: actions/cache/save@v5
      with:
        path: |
          ${{ inputs.wiki }}/*
          !${{ inputs.wiki }}/kept
          ~/.cache/huggingface/hub
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check every link and citation
      if: ${{ inputs.mode == 'build' }}
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
      run: |
        # shellcheck source=/dev/null
        . "$RUNNER_TEMP/wikigen-env"
        "${python:?}" -P -m wikigen check --wiki "$WIKI"

    - id: pages
      name: See whether this server takes the site
      if: ${{ inputs.mode == 'build' && inputs.pages == 'true' }}
      shell: bash
      run: |
        case "$GITHUB_SERVER_URL" in
          https://github.com | https://*.ghe.com) echo "upload=true" >>"$GITHUB_OUTPUT" ;;
          *) echo "::warning::The site was not uploaded: Enterprise Server cannot run this upload. Set pages: false, and publish the folder in a step of your own." ;;
        esac

    - if: ${{ steps.pages.outputs.upload == 'true' }}
      uses: actions/upload-pages-artifact@v5
      with:
        path: ${{ inputs.wiki }}/site
