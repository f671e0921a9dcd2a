#!/bin/sh
# Counts one shard. Its number is the first argument plus the array index, since Slurm limits those.
shard=$(($1 + SLURM_ARRAY_TASK_ID))

@COUNT@ --shard "$shard/@SHARDS@" --checkpoint "route@ROUTE@-shard$shard-of-@SHARDS@.txt" &
counter=$!
# Slurm's SIGTERM may reach this script alone. It passes that on, and lets the counter save and exit.
trap 'kill "$counter"; wait "$counter"' TERM
wait "$counter"
status=$?

# Go again if the counter was killed, pre-empted or out of time, but not if it failed or was cancelled.
if [ "$status" -gt 128 ]; then
    case $(scontrol --oneliner show job "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID") in
    *" Reason=TimeLimit "* | *" PreemptTime="[0-9]*) again=1000 ;;
    *" JobState=RUNNING "*) again=20 ;;
    *) again=0 ;;
    esac
    if [ "${SLURM_RESTART_COUNT:-0}" -lt "$again" ]; then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
fi
exit "$status"
