#!/bin/sh
# Counts one shard. Its number is the first argument plus the array index, since Slurm limits indexes.
shard=$(($1 + SLURM_ARRAY_TASK_ID))
checkpoint="@FILE@"
# For these shards, a file with another kind of pieces has that name.
taken=" @TAKEN@ "
case $taken in *" $shard "*) checkpoint="again-$checkpoint" ;; esac

# How many processes of this cgroup the kernel has killed for memory, under either version of cgroups.
memory_kills() {
    grep -hs '^oom_kill ' "/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)/memory.events" \
        "/sys/fs/cgroup/memory$(sed -n 's/^[0-9]*:memory://p' /proc/self/cgroup)/memory.oom_control"
}
pieces() { grep -s '^[0-9]' "$checkpoint" | cksum; }
kills_before=$(memory_kills)
pieces_before=$(pieces)

@COUNT@ --shard "$shard/@SHARDS@" --checkpoint "$checkpoint" &
counter=$!
# Slurm's SIGTERM may reach this script alone. It passes that on, and lets the counter save and exit.
trap 'kill "$counter"; wait "$counter"' TERM
wait "$counter"
status=$?

# Go again if the counter was killed, pre-empted or out of time, but not if it failed or was cancelled.
if [ "$status" -gt 128 ] && [ "$(memory_kills)" != "$kills_before" ]; then
    echo "nqueens: killed for memory, so not requeued; lower --memory, or raise sbatch's --mem" >&2
elif [ "$status" -gt 128 ]; then
    case $(scontrol --oneliner show job "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID") in
    *" Reason=TimeLimit "* | *" PreemptTime="[0-9]*) again=1000 ;;
    # What kills it before it finishes a piece will most likely do so again.
    *" JobState=RUNNING "*) if [ "$(pieces)" = "$pieces_before" ]; then again=2; else again=20; fi ;;
    *) again=0 ;;
    esac
    if [ "${SLURM_RESTART_COUNT:-0}" -lt "$again" ]; then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
fi
exit "$status"
