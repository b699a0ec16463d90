# shellcheck shell=bash
# What every step's script starts with.
set -euo pipefail
LIB=/usr/local/lib/slipway
# shellcheck source=report.sh
. $LIB/report.sh
# shellcheck source=registry.sh
. $LIB/registry.sh
