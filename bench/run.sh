#!/usr/bin/env bash
# Builds the benchmarks and runs vbench beside all its peers. `bench/run.sh --help` has the options.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../scripts/common.sh"

need_build_packages
need_packages libbenchmark-dev libopenblas-dev likwid python3
build_in "$build" -DVBENCH_BENCH=ON
exec python3 -B "$root/bench/peers.py" --vbench "$build/bin/vbench" "$@"
