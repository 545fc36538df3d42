#!/usr/bin/env bash
# Installs what is missing, builds build/bin/vbench, and runs it with these arguments.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_build_packages
build_in "$build"
exec "$build/bin/vbench" "$@"
