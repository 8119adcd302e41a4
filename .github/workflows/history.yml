# Only the job that stores results may write, and it builds and runs no benchmark.
name: History

on:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  measure:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - run: scripts/run --quick --out "$RUNNER_TEMP/run"
      # What the gate finds is for the history to show, and must not cost the commit its entries.
      - run: scripts/gate HEAD^1 HEAD --json "$RUNNER_TEMP/run/gate.json"
        continue-on-error: true
      - uses: actions/upload-artifact@v7
        with:
          name: run
          path: |
            ${{ runner.temp }}/run/results.json
            ${{ runner.temp }}/run/gate.json
          if-no-files-found: error

  record:
    needs: measure
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # A commit's ancestors give it its place in the history.
      - uses: actions/download-artifact@v8
        with:
          name: run
          path: ${{ runner.temp }}/run
      - run: scripts/history add "$RUNNER_TEMP/run/results.json" --store "$RUNNER_TEMP/store"
      - run: scripts/history add "$RUNNER_TEMP/run/gate.json" --store "$RUNNER_TEMP/store"
        continue-on-error: true # It measured nothing if the parent does not build.
      - run: scripts/history sync --store "$RUNNER_TEMP/store" --branch benchmark-history
      - run: |
          scripts/history report --store "$RUNNER_TEMP/store" --out "$RUNNER_TEMP/report" --markdown "$RUNNER_TEMP/history.md"
          cat "$RUNNER_TEMP/history.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: history
          path: ${{ runner.temp }}/report
