#!/usr/bin/env bash
# Builds the action's sources, and installs them in $RUNNER_TEMP/proglint.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

# On macOS, CMake downloads every other library.
case $RUNNER_OS in
  Linux) xargs tools/apt-install protobuf-compiler <tools/debian-libraries ;;
  macOS) brew install libyaml libarchive ;;
esac

build=$RUNNER_TEMP/proglint-build
cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=Release -DPROGLINT_TESTS=OFF
cmake --build "$build" --config Release --parallel "${NUMBER_OF_PROCESSORS:-$(getconf _NPROCESSORS_ONLN)}"
cmake --install "$build" --config Release --prefix "$RUNNER_TEMP/proglint"
