#!/bin/sh
# usage: oclgrind.sh COMMAND...
# Runs a command under Oclgrind, and fails if that reports anything: Oclgrind itself exits with 0.
set -u
run_failed=2

if ! command -v oclgrind >/dev/null; then
    echo 'parboil: oclgrind is missing; to get it, run: make setup PLATFORM=oclgrind' >&2
    exit $run_failed
fi

log=$(mktemp) || exit $run_failed
trap 'rm -f "$log"' EXIT
trap 'exit $run_failed' HUP INT TERM

# Not a flag, so that the harness can turn it off for plans with images.
export OCLGRIND_UNINITIALIZED="${OCLGRIND_UNINITIALIZED-1}"

# The optimiser, and inlining of `restrict` parameters or of struct results, emit instructions that
# Oclgrind lacks.
oclgrind --build-options '-cl-opt-disable -Drestrict= -Dalways_inline=' --check-api --data-races \
    --max-errors 10 --log "$log" "$@"
status=$?
if [ -s "$log" ]; then
    cat "$log" >&2
    echo 'parboil: Oclgrind reported the errors above' >&2
    [ $status -ne 0 ] || status=$run_failed
fi
exit $status
