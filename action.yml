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
    description: The path or name of an installed proglint, so that nothing is installed
    default: ""
  release:
    description: The path or URL of a released wheel, archive or binary; by default that of the action's tag
    default: ""

outputs:
  exit-code:
    description: 0 if the check passed, 1 for findings, 2 if it could not be made
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: released
      if: inputs.proglint == ''
      shell: bash
      env:
        INPUT_RELEASE: ${{ inputs.release }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"

    # With no release to install, the sources are built once and cached.
    - if: steps.released.outputs.sources != ''
      uses: actions/cache/restore@v4
      id: cache
      with:
        path: ${{ runner.temp }}/proglint
        key: proglint-${{ runner.os }}-${{ runner.arch }}-${{ steps.released.outputs.sources }}

    - if: steps.released.outputs.sources != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/build.sh"

    # Saved before the check, since a failed job saves nothing at its end.
    - if: steps.released.outputs.sources != '' && steps.cache.outputs.cache-hit != 'true'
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
