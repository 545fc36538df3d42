#!/bin/bash
# One task with several CPUs. vbench takes its thread count from them.
# Submit with `sbatch openmp.sbatch [vbench flags]`, with vbench on the PATH.
#SBATCH --job-name=vbench-openmp
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --mem=4G
#SBATCH --time=10
set -eu

vbench --backend openmp --op all --resume -o "vbench-$SLURM_JOB_ID.json" "$@"
