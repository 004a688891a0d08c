name: proglint
description: Check PaddlePaddle exports, annotate the findings and fail the job on errors

inputs:
  paths:
    description: Programs or folders to check, one a line
    default: .
  args:
    description: Further flags of `proglint check`, separated by spaces or lines
    default: ""
  sarif:
    description: Write a SARIF report to this file
    default: ""
  proglint:
    description: The path or name of an installed proglint; by default it is built and cached
    default: ""

outputs:
  exit-code:
    description: 0 if the check passed, 1 for findings, 2 if it could not be made
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: sources
      if: inputs.proglint == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/build.sh" key

    - if: inputs.proglint == ''
      uses: actions/cache/restore@v4
      id: cache
      with:
        path: ${{ runner.temp }}/proglint
        key: proglint-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.key }}

    - if: inputs.proglint == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/build.sh" build

    # Saved before the check, since a failed job saves nothing at its end.
    - if: inputs.proglint == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/proglint
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_PROGLINT: ${{ inputs.proglint }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/check.sh"
