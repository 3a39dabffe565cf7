#!/bin/sh
# Shows what the match runner itself costs. It needs Linux and jq.
#
#   runner.sh ROUNDS [FLAGS...]
#
# Two copies of damka play at depth 1, with the games and the state saved. At each fifth of the
# match it prints the runner's processor time a move (all its threads, user and system, without
# the engines) and its resident memory. Set DAMKA if the program is not on the PATH.

set -eu

rounds=${1:?the first argument is the number of rounds}
shift
damka=${DAMKA:-damka}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
mkfifo "$scratch/report"

# A few more rounds keep the runner alive while the last standings are measured.
"$damka" match -engine "cmd=$damka" name=a -engine "cmd=$damka" name=b \
    -each depth=1 option.Hash=1 -rounds $((rounds + rounds / 50 + 1)) \
    -ratinginterval $((rounds / 5)) -state "file=$scratch/state" -pdnout "file=$scratch/games" \
    -json "$@" >"$scratch/report" 2>/dev/null &
runner=$!

grep --line-buffered '"event":"standings"' "$scratch/report" | while read -r standings; do
    ticks=$(awk '{ print $14 + $15 }' "/proc/$runner/stat")
    memory=$(awk '/^VmRSS/ { print $2 }' "/proc/$runner/status")
    echo "$standings" | jq -r --argjson ticks "$ticks" --argjson rate "$(getconf CLK_TCK)" \
        --argjson memory "$memory" '([.engines[].moves] | add) as $moves
        | "\(.games) games, \($moves) moves: \($ticks / $rate * 1e6 / $moves | round) µs a move, \($memory) kB"'
done
wait "$runner"
