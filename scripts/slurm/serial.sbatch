#!/bin/bash
# One core. With --resume, a requeued job keeps its finished cases.
# Submit with `sbatch serial.sbatch [vbench flags]`, with vbench on the PATH.
#SBATCH --job-name=vbench-serial
#SBATCH --ntasks=1
#SBATCH --mem=4G
#SBATCH --time=10
set -eu

vbench --backend serial --op all --resume -o "vbench-$SLURM_JOB_ID.json" "$@"
