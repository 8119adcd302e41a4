# This runs a pull request's own code, so it gets no secret and no right to write. The table goes to
# the job summary, because a comment would need such a right.
name: Gate

on: pull_request

permissions:
  contents: read

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # HEAD is the pull request merged into its target, and HEAD^1 is that target.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      # Exit 3, undecided, is a warning: a noisy runner is not the author's fault.
      - name: Compare with the target branch
        run: |
          status=0
          scripts/gate HEAD^1 HEAD --markdown "$RUNNER_TEMP/gate.md" --json "$RUNNER_TEMP/gate.json" || status=$?
          cat "$RUNNER_TEMP/gate.md" >> "$GITHUB_STEP_SUMMARY"
          [ "$status" = 3 ] || exit "$status"
          echo "::warning::Some benchmarks are undecided; see the job summary."
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: ${{ runner.temp }}/gate.json
