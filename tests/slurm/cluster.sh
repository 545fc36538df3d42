#!/usr/bin/env bash
# A private two-node Slurm on the loopback address.
#   cluster.sh start DIR    then export SLURM_CONF=DIR/slurm.conf
#   cluster.sh stop DIR
set -euo pipefail
action=${1:?start or stop}
dir=$(realpath -m "${2:?a folder for the cluster}")
export SLURM_CONF=$dir/slurm.conf PATH=$PATH:/usr/sbin

stop() {
  timeout 10 scancel --user="$(id -u)" 2>/dev/null || true
  for _ in {1..50}; do
    [[ -n $(timeout 5 squeue --noheader 2>/dev/null) ]] || break
    sleep 0.2
  done
  for file in "$dir"/{slurmd-*,slurmctld,munged}.pid; do
    [[ -s $file ]] || continue
    pid=$(<"$file")
    kill "$pid" 2>/dev/null || continue
    timeout 10 tail --pid="$pid" --sleep-interval=0.1 -f /dev/null || kill -KILL "$pid"
  done
}

start() {
  mkdir -p "$dir"/{state,spool-node{1,2},tmp-node{1,2}}
  head -c 128 /dev/urandom >"$dir/munge.key"
  chmod 600 "$dir/munge.key"
  munged --force --socket="$dir/munge.socket" --key-file="$dir/munge.key" \
    --pid-file="$dir/munged.pid" --log-file="$dir/munged.log" --seed-file="$dir/munged.seed" 2>/dev/null
  port=$((20000 + RANDOM % 10000))
  cat >"$SLURM_CONF" <<CONF
ClusterName=vbench
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$port
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$dir/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$dir/state
SlurmctldPidFile=$dir/slurmctld.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdSpoolDir=$dir/spool-%n
SlurmdPidFile=$dir/slurmd-%n.pid
SlurmdLogFile=$dir/slurmd-%n.log
TmpFS=$dir/tmp-%n
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=500
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=5
MaxArraySize=3
NodeName=node1 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=$((port + 1)) CPUs=2 RealMemory=8000
NodeName=node2 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=$((port + 2)) CPUs=2 RealMemory=8000
PartitionName=main Nodes=node[1-2] Default=YES State=UP
CONF
  slurmctld
  slurmd -N node1
  slurmd -N node2
  for _ in {1..150}; do
    [[ $(sinfo --noheader --states=idle --responding --format=%D 2>/dev/null) == 2 ]] && return
    sleep 0.2
  done
  tail "$dir"/*.log >&2
  stop
  exit 1
}

case $action in
  start) start ;;
  stop) stop ;;
  *) echo "usage: $0 start|stop DIR" >&2 && exit 2 ;;
esac
