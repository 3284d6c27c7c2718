#!/usr/bin/env bash
# The last step of action.yml: a job summary, then annotations and the exit status.
set -euo pipefail

if [ -n "$TOOLPROBE_BASE" ]; then
  base="$TOOLPROBE_BASE"
elif [ -n "${GITHUB_BASE_REF:-}" ]; then
  base="origin/$GITHUB_BASE_REF..."
elif [ -n "${TOOLPROBE_BEFORE//0/}" ]; then # All zeros on a new branch.
  base="$TOOLPROBE_BEFORE"
else
  base="HEAD~1"
fi

compare() {
  "$RUNNER_TEMP/toolprobe" diff ${TOOLPROBE_TARGET:+--target "$TOOLPROBE_TARGET"} "$@" -- "$base" "$TOOLPROBE_FILE"
}

compare --format markdown --fail-on never >>"$GITHUB_STEP_SUMMARY"
compare --format github --fail-on "$TOOLPROBE_FAIL_ON"
