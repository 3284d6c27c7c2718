name: toolprobe
description: Fail a pull request that breaks an LLM agent's tools, with a call that proves each break.
inputs:
  file:
    description: The contract or tool list, from the top of the checkout. The default is every contract that the configuration lists, or else toolprobe.yaml.
    default: ""
  base:
    description: What to compare with. The default is the pull request's base branch, the default branch for a branch's first push, or else the commit before the push.
    default: ""
  fail-on:
    description: The mildest finding that fails the job (error, warning, info or never).
    default: error
  target:
    description: Providers whose limits to check, separated by commas.
    default: ""
  command:
    description: The command that starts your MCP server, to compare what the code offers now. Quotes group words; no shell runs it.
    default: ""
  binary:
    description: An installed toolprobe to run, such as node_modules/.bin/toolprobe. Without it, the action installs Go and builds one.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      if: inputs.binary == ''
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build toolprobe
      if: inputs.binary == ''
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/toolprobe" ./cmd/toolprobe
    - name: Compare the tools
      shell: bash
      # Inputs reach the script as variables, so that none is read as shell code.
      env:
        TOOLPROBE_FILE: ${{ inputs.file }}
        TOOLPROBE_BASE: ${{ inputs.base }}
        TOOLPROBE_BEFORE: ${{ github.event.before }}
        TOOLPROBE_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        TOOLPROBE_COMMAND: ${{ inputs.command }}
        TOOLPROBE_BINARY: ${{ inputs.binary }}
        TOOLPROBE_FAIL_ON: ${{ inputs.fail-on }}
        TOOLPROBE_TARGET: ${{ inputs.target }}
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh"
