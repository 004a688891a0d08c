#!/usr/bin/env bash
# `key` names the action's sources for the cache; `build` installs them in $RUNNER_TEMP/proglint.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

if [[ $1 == key ]]; then
  key=$({
    echo "${ImageOS:-}"
    find CMakeLists.txt cmake cli lib proto -type f | LC_ALL=C sort | git hash-object --stdin-paths
  } | git hash-object --stdin)
  echo "key=$key" >>"$GITHUB_OUTPUT"
  exit
fi

# CMake downloads every other library.
case ${RUNNER_OS:-} in
  Linux) tools/apt-install libyaml-dev libarchive-dev zlib1g-dev libbz2-dev liblzma-dev libzstd-dev nettle-dev ;;
  macOS) brew install libyaml libarchive ;;
esac

build=$RUNNER_TEMP/proglint-build
cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON -DPROGLINT_TESTS=OFF
cmake --build "$build" --config Release --parallel "${NUMBER_OF_PROCESSORS:-$(getconf _NPROCESSORS_ONLN)}"
cmake --install "$build" --config Release --prefix "$RUNNER_TEMP/proglint"
