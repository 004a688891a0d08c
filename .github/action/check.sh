#!/usr/bin/env bash
# The action's check. Inputs come through the environment, so that none is run as code.
set -uo pipefail

reports=$(mktemp -d "$RUNNER_TEMP/proglint-reports.XXXXXX") || exit 2
: >"$reports/annotations"
command=("${INPUT_PROGLINT:-$RUNNER_TEMP/proglint/bin/proglint}" check --format concise)
command+=(--report "github=$reports/annotations")
if [[ -n $INPUT_SARIF ]]; then command+=(--report "sarif=$INPUT_SARIF"); fi

set -o noglob
for word in ${INPUT_ARGS//$'\r'/}; do command+=("$word"); done
command+=(--)
while read -r path; do
  if [[ -n $path ]]; then command+=("$path"); fi
done <<<"${INPUT_PATHS//$'\r'/}"

"${command[@]}" >"$reports/log" 2>&1
code=$?

# The runner obeys commands in the log, and the log holds names from the models.
token=proglint-$RANDOM$RANDOM$RANDOM$RANDOM
echo "::stop-commands::$token"
cat "$reports/log"
echo "::$token::"
cat "$reports/annotations"

# GitHub shows ten annotations of each level, and a summary of at most 1 MiB.
{
  if ((code == 0)); then echo "### proglint passed"; else echo "### proglint failed"; fi
  echo
  sed 's/^/    /' "$reports/log" | head -c 1000000
} >>"$GITHUB_STEP_SUMMARY"
echo "exit-code=$code" >>"$GITHUB_OUTPUT"
exit "$code"
