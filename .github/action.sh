#!/usr/bin/env bash
# The last step of action.yml: a job summary, then annotations and the exit status. It must run on macOS's bash 3.2.
set -euo pipefail

refuse() {
  echo "toolprobe: $1" >&2
  exit 2
}

binary="${TOOLPROBE_BINARY:-$RUNNER_TEMP/toolprobe}"
command -v -- "$binary" >/dev/null || refuse "the input 'binary' names no program; install toolprobe in an earlier step"

if [ -n "$TOOLPROBE_BASE" ]; then
  base="$TOOLPROBE_BASE"
elif [ -n "${GITHUB_BASE_REF:-}" ]; then
  base="origin/$GITHUB_BASE_REF..."
elif [ -n "${TOOLPROBE_BEFORE//0/}" ]; then # All zeros on a first push.
  base="$TOOLPROBE_BEFORE"
elif [ -z "$TOOLPROBE_BEFORE" ] || [ "${GITHUB_REF_TYPE:-}" != branch ]; then # No push, or that of a tag.
  base="HEAD~1"
elif [ "$GITHUB_REF_NAME" != "$TOOLPROBE_DEFAULT_BRANCH" ]; then
  base="origin/$TOOLPROBE_DEFAULT_BRANCH..."
else # Nothing came before the default branch's first push.
  base="$(git hash-object -t tree --stdin </dev/null)"
fi

# Neither may be taken for a flag.
[[ "$base" != -* ]] || refuse "the input 'base' cannot start with '-'"
operands=("$base")
[ -z "$TOOLPROBE_FILE" ] || operands+=("${TOOLPROBE_FILE/#-/./-}")

if [ -n "${TOOLPROBE_COMMAND:-}" ]; then
  # xargs splits words and reads quotes, but expands and runs nothing in them.
  words="$RUNNER_TEMP/toolprobe-command"
  xargs printf '%s\0' <<<"$TOOLPROBE_COMMAND" >"$words" || refuse "the input 'command' cannot be split into words"
  operands+=(--)
  while IFS= read -r -d '' word; do
    operands+=("$word")
  done <"$words"
fi

compare() {
  "$binary" diff ${TOOLPROBE_TARGET:+--target "$TOOLPROBE_TARGET"} "$@" "${operands[@]}"
}

# A contract that does not load must not cost the others their annotations.
status=0
compare --format markdown --fail-on never >>"$GITHUB_STEP_SUMMARY" || status=$?
compare --format github --fail-on "$TOOLPROBE_FAIL_ON"
exit "$status"
