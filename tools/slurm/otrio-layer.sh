#!/bin/sh
# Builds one layer of the Otrio tables, with a share of its parts in each task of a Slurm job array:
#
#   sbatch --array=1-100 --cpus-per-task=8 otrio-layer.sh FOLDER LAYER [FLAGS...]
#
# The next layer must be whole, and FOLDER on a file system that every node sees.
# After a time limit or a failure, submit the same line again: finished parts are kept.
# Set DAMKA if the program is not on the PATH, and OTRIO_GAME=otrio:prefer=previous for the other order.

#SBATCH --job-name=damka-otrio
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append

set -eu

: "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}"
folder=${1:?the first argument is the folder for the tables}
layer=${2:?the second argument is the layer}
shift 2

shard=$(((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN) / ${SLURM_ARRAY_TASK_STEP:-1} + 1))

exec "${DAMKA:-damka}" tb build --game "${OTRIO_GAME:-otrio}" --dir "$folder" --layer "$layer" \
    --shard "$shard/$SLURM_ARRAY_TASK_COUNT" --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
