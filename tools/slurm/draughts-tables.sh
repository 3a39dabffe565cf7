#!/usr/bin/env bash
# Builds draughts tables on a Slurm cluster. Run it on the login node, and not with sbatch:
#
#   draughts-tables.sh FOLDER GAME PIECES [FLAGS...]
#
# It submits a job array for each stage, with a task for each slice, and each array waits for the one
# before it. FOLDER must be on a file system that every node sees. After a time limit or a failure,
# run the same line again: finished slices are kept. Set DAMKA if the program is not on the PATH, and
# SBATCH_FLAGS for the resources of a task, as in "--cpus-per-task=16 --mem=32G".
set -euo pipefail

folder=${1:?the first argument is the folder for the tables}
game=${2:?the second argument is the variant}
pieces=${3:?the third argument is the number of pieces}
shift 3
build=("${DAMKA:-damka}" tb build --game "$game" --dir "$folder" "$@")

steps=$("${build[@]}" --pieces "$pieces" --plan --json)
# A line for each slice: its stage and its name.
plan=$(sed -n 's/.*"slice":"\([0-9]*\)".*"stage":\([0-9]*\).*/\2 \1/p' <<<"$steps" | sort -u | sort -n)
distances=$(sed -n '/"measure":"results"/!s/.*"slice":"\([0-9]*\)".*/\1/p' <<<"$steps" | xargs)

read -ra flags <<<"${SBATCH_FLAGS:-}"
job=
for stage in $(cut -d' ' -f1 <<<"$plan" | uniq); do
    slices=$(sed -n "s/^$stage //p" <<<"$plan" | xargs)
    job=$(sbatch --parsable --job-name="damka-$game-$stage" --array="1-$(wc -w <<<"$slices")" --requeue \
        ${job:+--dependency="afterok:${job%%;*}"} ${flags[@]+"${flags[@]}"} <<TASK
#!/usr/bin/env bash
slices=(none $slices)
slice=\${slices[SLURM_ARRAY_TASK_ID]} distance=
[[ "$distances" != *\$slice* ]] || distance=--distance
exec ${build[*]@Q} --slice \$slice \$distance --threads "\${SLURM_CPUS_PER_TASK:-1}"
TASK
    )
    echo "stage $stage: job $job builds $slices"
done
