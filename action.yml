name: loopfeat check
description: Fail when a C loop has lost its parallelism, at the statement that caused it.
inputs:
  paths:
    description: C files and folders, one a line.
    default: .
  baseline:
    description: The baseline file to compare with. Give this or `against`.
    default: ""
  against:
    description: The git revision to compare with. The checkout must have fetched it.
    default: ""
  format:
    description: One of text, json, github, sarif and gitlab.
    default: github
  output:
    description: A file to write the findings to, instead of the log.
    default: ""
  args:
    description: More arguments for `loopfeat check`, split at white space.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        # The job's later steps keep the Python that they had.
        update-environment: false
    - name: Install loopfeat
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # Without update-environment, this Python finds its library only in the default tool cache.
      # The job's own Python settings and modules are kept from it. No export outlasts its step.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        unset PYTHONPATH PYTHONHOME
        "$PYTHON" -I -m venv "$RUNNER_TEMP/loopfeat"
        "$RUNNER_TEMP/loopfeat/bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    - name: Check the loops
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        unset PYTHONPATH PYTHONHOME
        command=("$RUNNER_TEMP/loopfeat/bin/loopfeat" check --format "$INPUT_FORMAT")
        if [ -n "$INPUT_BASELINE" ]; then command+=(--baseline "$INPUT_BASELINE"); fi
        if [ -n "$INPUT_AGAINST" ]; then command+=(--against "$INPUT_AGAINST"); fi
        if [ -n "$INPUT_OUTPUT" ]; then command+=(-o "$INPUT_OUTPUT"); fi
        read -r -a extra <<< "${INPUT_ARGS//$'\n'/ }"
        command+=("${extra[@]}" --)
        while read -r path; do
          if [ -n "$path" ]; then command+=("$path"); fi
        done <<< "$INPUT_PATHS"
        "${command[@]}"
