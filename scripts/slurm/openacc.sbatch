#!/bin/bash
# One GPU. The table says so if the code fell back to the host.
# Submit with `sbatch openacc.sbatch [vbench flags]`, with vbench on the PATH.
#SBATCH --job-name=vbench-openacc
#SBATCH --ntasks=1
#SBATCH --gres=gpu:1
#SBATCH --mem=6G
#SBATCH --time=10
set -eu

vbench --backend openacc --transfer all --resume -o "vbench-$SLURM_JOB_ID.json" "$@"
