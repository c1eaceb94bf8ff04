# Copy this to .github/workflows/planguard.yml, and make "planguard" a required check.
# Put the tarball that `./dev package` makes where the runner can fetch it, and its address in the repository
# variable PLANGUARD_URL. A pull request can edit this file, so give .github/ a code owner.
name: planguard
on: pull_request
permissions:
  contents: read
jobs:
  planguard:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash # This sets pipefail.
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install planguard
        env:
          PLANGUARD_URL: ${{ vars.PLANGUARD_URL }}
        run: curl -fsSL "$PLANGUARD_URL" | tar -xz -C "$RUNNER_TEMP" --strip-components=1
      - name: Hold the branch to its plan
        run: |
          "$RUNNER_TEMP/bin/planguard" ci --base "origin/$GITHUB_BASE_REF" --markdown | tee -a "$GITHUB_STEP_SUMMARY"
