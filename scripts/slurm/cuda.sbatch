#!/bin/bash
# One GPU. Further CPUs only speed up filling and checking the arrays.
# Submit with `sbatch cuda.sbatch [vbench flags]`, with vbench on the PATH.
#SBATCH --job-name=vbench-cuda
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --gres=gpu:1
#SBATCH --mem=6G
#SBATCH --time=10
set -eu

vbench --backend cuda --transfer all --resume -o "vbench-$SLURM_JOB_ID.json" "$@"
