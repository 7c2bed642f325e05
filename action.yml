name: wikigen
description: Build the wiki of the checked-out repository, check it, and hand it to GitHub Pages.

inputs:
  wiki:
    description: The wiki's folder, which is cached between runs. Give each wiki of a monorepo its own.
    default: .wikigen
  flags:
    description: More flags for `wikigen build`, quoted as in a shell.
    default: ""
  extras:
    description: Extras to install, separated by commas, such as `anthropic`.
    default: ""
  token:
    description: Reads pull requests, issues and discussions. Leave it empty to do without them.
    default: ${{ github.token }}
  pages:
    description: Whether to upload the site as the artifact that `actions/deploy-pages` deploys.
    default: "true"

runs:
  using: composite
  steps:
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

    - name: Build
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
      if: ${{ always() }}
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
      run: rm -rf "$WIKI/cache/clone"

    # Even after a failure: what was fetched or written by then has been paid for.
    - if: ${{ always() && steps.cache.outcome == 'success' }}
      uses: actions/cache/save@v5
      with:
        path: |
          ${{ inputs.wiki }}
          ~/.cache/huggingface
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check every link and citation
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
      run: '"$RUNNER_TEMP/wikigen-venv/bin/wikigen" check --wiki "$WIKI"'

    - if: ${{ inputs.pages == 'true' }}
      uses: actions/upload-pages-artifact@v4
      with:
        path: ${{ inputs.wiki }}/site
