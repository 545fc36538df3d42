#!/bin/bash
# One rank a node, with threads on its CPUs.
# Submit with `sbatch hybrid.sbatch [vbench flags]`, with vbench on the PATH.
#SBATCH --job-name=vbench-hybrid
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --mem=6G
#SBATCH --time=10
set -eu

# Since Slurm 22.05, srun does not inherit --cpus-per-task.
srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  vbench --backend hybrid --transfer all --resume -o "vbench-$SLURM_JOB_ID.json" "$@"
