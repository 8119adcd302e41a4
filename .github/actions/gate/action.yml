name: Benchmark gate
description: Fails when a Google Benchmark of the checked-out project is slower than at its base.

inputs:
  base:
    description: A revision, a source directory or an executable. HEAD^1 needs a fetch-depth of 2.
    default: HEAD^1
  head:
    description: The same for the side that is judged.
    default: HEAD
  config:
    description: The settings, in place of gate.toml.
  target:
    description: The CMake target, where the project has several benchmark programs.
  filter:
    description: Only these rows.
  threshold:
    description: The smallest change that counts, in percent.
  instructions:
    description: true to count instructions, and time nothing.
    default: "false"
  fail-on-undecided:
    description: true to fail where time ran out, and not only to warn.
    default: "false"

outputs:
  status:
    description: The gate's exit status.
    value: ${{ steps.gate.outputs.status }}
  json:
    description: The path of its JSON report.
    value: ${{ steps.gate.outputs.json }}

runs:
  using: composite
  steps:
    # Inputs go through the environment, so that none is read as shell.
    - id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/run"'
      env:
        GATE_BASE: ${{ inputs.base }}
        GATE_HEAD: ${{ inputs.head }}
        GATE_CONFIG: ${{ inputs.config }}
        GATE_TARGET: ${{ inputs.target }}
        GATE_FILTER: ${{ inputs.filter }}
        GATE_THRESHOLD: ${{ inputs.threshold }}
        GATE_INSTRUCTIONS: ${{ inputs.instructions }}
        GATE_FAIL_ON_UNDECIDED: ${{ inputs.fail-on-undecided }}
