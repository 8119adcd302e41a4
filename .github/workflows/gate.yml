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
      - id: gate
        uses: ./.github/actions/gate
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: ${{ steps.gate.outputs.json }}
