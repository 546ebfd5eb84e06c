#!/bin/sh
# Splits a batch over a Slurm job array. From the checkout, after `make`:
#
#     sbatch docs/batch.sbatch --dataset large --repeat 8
#     cat results/*.jsonl >all.jsonl
#
# Submit it again, with the same array, to finish what a time limit cut short. Give sbatch your
# cluster's own options first, such as --array=1-16 or --gpus=1. The array must run from 1 to N.

#SBATCH --job-name=parboil
#SBATCH --array=1-4
#SBATCH --exclusive
#SBATCH --time=1:00:00
#SBATCH --output=parboil-%A-%a.log

mkdir -p results
exec "${PARBOIL:-./parboil}" batch --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_MAX" \
    -o "results/$SLURM_ARRAY_TASK_ID.jsonl" --resume "$@"
