#!/bin/bash
# One rank a task, over two nodes.
# Submit with `sbatch mpi.sbatch [vbench flags]`, with vbench on the PATH.
#SBATCH --job-name=vbench-mpi
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --mem=6G
#SBATCH --time=10
set -eu

# Without --mpi=pmix, each task would be rank 0 of its own world. (MPICH: --mpi=pmi2.)
srun --mpi=pmix vbench --backend mpi --transfer all --resume -o "vbench-$SLURM_JOB_ID.json" "$@"
