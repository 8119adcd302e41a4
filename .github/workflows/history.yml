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
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: scripts/run --quick --out "$RUNNER_TEMP/run"
      - uses: actions/upload-artifact@v7
        with:
          name: run
          path: ${{ runner.temp }}/run/results.json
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
      - run: scripts/history add "$RUNNER_TEMP"/run/results.json --store "$RUNNER_TEMP/store"
      - run: scripts/history sync --store "$RUNNER_TEMP/store" --branch benchmark-history
      - run: |
          scripts/history report --store "$RUNNER_TEMP/store" --out "$RUNNER_TEMP/report" --markdown "$RUNNER_TEMP/history.md"
          cat "$RUNNER_TEMP/history.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: history
          path: ${{ runner.temp }}/report
