#!/bin/bash
# One GPU. Managed arrays count as host memory too.
# Submit with `sbatch cuda-unified.sbatch [vbench flags]`, with vbench on the PATH.
#SBATCH --job-name=vbench-cuda-unified
#SBATCH --ntasks=1
#SBATCH --gres=gpu:1
#SBATCH --mem=6G
#SBATCH --time=10
set -eu

vbench --backend cuda-unified --transfer all --resume -o "vbench-$SLURM_JOB_ID.json" "$@"
