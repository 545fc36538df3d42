#!/bin/bash
# One GPU.
# Submit with `sbatch thrust.sbatch [vbench flags]`, with vbench on the PATH.
#SBATCH --job-name=vbench-thrust
#SBATCH --ntasks=1
#SBATCH --gres=gpu:1
#SBATCH --mem=6G
#SBATCH --time=10
set -eu

vbench --backend thrust --op all --resume -o "vbench-$SLURM_JOB_ID.json" "$@"
