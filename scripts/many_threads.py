#!/usr/bin/env python3
"""Works out a count's efficiency on many threads, from the piece times in its checkpoint.

Each piece goes, whole and in order, to the first thread that is free. So this shows what the
balance of the pieces allows, and nothing of shared caches or memory.

usage: scripts/many_threads.py CHECKPOINT
"""

import heapq
import sys
from pathlib import Path


def efficiency(times: list[int], threads: int) -> float:
    free_at = [0] * threads
    for time in times:
        heapq.heapreplace(free_at, free_at[0] + time)
    return sum(times) / (threads * max(free_at))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    lines = Path(sys.argv[1]).read_text().strip().splitlines()[1:]
    entries = sorted([int(word) for word in line.split()[:3]] for line in lines)
    times = [microseconds for _, _, microseconds in entries]
    print(f"{len(times)} pieces, the longest {max(times) / 1e6:.3f} s")
    for threads in (16, 64, 256):
        print(f"{threads} threads: {efficiency(times, threads):.0%}")


if __name__ == "__main__":
    main()
