name: Test

on:
  push:
    branches-ignore: [benchmark-history]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # A branch of this repository has been tested by its push; a fork's has not.
    if: github.event_name == 'push' || github.event.pull_request.head.repo.fork
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: scripts/test
