#!/usr/bin/env bash
# Installs a release in $RUNNER_TEMP/proglint. If there is none, it sets the output `sources` to a
# hash of the action's sources, under which their build is cached.
set -euo pipefail

install_release() {
  local folder=$RUNNER_TEMP/proglint-release
  cmake -S "$GITHUB_ACTION_PATH" -B "$folder" --log-level=WARNING "-DPROGLINT_RELEASE=$1" &&
    cmake --install "$folder" --prefix "$RUNNER_TEMP/proglint"
}

if [[ -n $INPUT_RELEASE ]]; then
  [[ $INPUT_RELEASE == *://* || $INPUT_RELEASE == /* ]] || INPUT_RELEASE=$PWD/$INPUT_RELEASE
  install_release "$INPUT_RELEASE"
  exit
fi
if [[ $RUNNER_OS == Linux && $ACTION_REF == v* ]]; then
  downloads=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF
  if install_release "$downloads/proglint-linux-{arch}.tar.gz"; then exit; fi
fi

echo "There is no release of proglint to install, so it is built from its sources."
cd "$GITHUB_ACTION_PATH"
key=$({
  echo "${ImageOS:-}"
  find CMakeLists.txt cmake cli lib proto -type f | LC_ALL=C sort | git hash-object --stdin-paths
} | git hash-object --stdin)
echo "sources=$key" >>"$GITHUB_OUTPUT"
