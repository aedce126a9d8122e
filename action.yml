name: Skew
description: Checks the schemas in skew.toml, annotates the changed lines, and keeps one comment on the pull request.
branding:
  icon: git-pull-request
  color: blue

inputs:
  against:
    description: The revision to compare with. By default, the pull request's base or the commit before a push.
  fail-on:
    description: Also fail at this status or a worse one. By default, `fail_on` in skew.toml.
  args:
    description: More flags for `skew check`, such as `--registry-url URL`.
  working-directory:
    description: The folder that holds skew.toml.
    default: .
  comment:
    description: Set it to `false` for no comment.
    default: "true"
  token:
    description: The token to comment with. It needs the permission to write pull requests.
    default: ${{ github.token }}
  package:
    description: What pip installs, such as a wheel's path or URL. By default, the release that this action belongs to.

outputs:
  status:
    description: The worst status (safe, ordered, needs-review, unsafe, rejected or invalid), or `unchanged`.
    value: ${{ steps.check.outputs.status }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$PYTHON" "$GITHUB_ACTION_PATH/packaging/action/run.py"'
      env:
        PYTHON: ${{ runner.os == 'Windows' && 'python' || 'python3' }}
        PYTHONUTF8: "1"
        SKEW_REPOSITORY: ${{ github.action_repository }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PACKAGE: ${{ inputs.package }}
