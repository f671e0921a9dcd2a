// What the kernels use of CUDA C++, on the host: a fibre for each thread of a block.
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <utility>

namespace fibres {
constexpr unsigned MOST = 768, STACK = 1 << 15;
struct Index { unsigned x; };
// Threads arrive with a value each. Two sets of values let a fast thread arrive at the next barrier
// while a slow one still reads this one's.
struct Barrier { unsigned arrived, round; uint64_t values[2][MOST]; };

Index thread, block, threads;
jmp_buf scheduler, contexts[MOST];
bool finished[MOST];
Barrier warps[MOST / 32], whole;
std::function<void()> kernel;

void yield() { if (!_setjmp(contexts[thread.x])) _longjmp(scheduler, 1); }

const uint64_t* meet(Barrier& barrier, unsigned members, uint64_t value) {
  const unsigned round = barrier.round;
  barrier.values[round % 2][thread.x % members] = value;
  if (++barrier.arrived == members) barrier.arrived = 0, barrier.round++;
  while (barrier.round == round) yield();
  return barrier.values[round % 2];
}

void body() { for (;; finished[thread.x] = true) yield(), kernel(); }

// swapcontext makes a system call, so it only starts the fibres. They switch by _longjmp.
void start_all() {
  static ucontext_t context;
  for (thread.x = 0; thread.x < MOST; thread.x++) {
    getcontext(&context);
    context.uc_stack = {malloc(STACK), 0, STACK};
    makecontext(&context, body, 0);
    if (!_setjmp(scheduler)) setcontext(&context);
  }
}

void resume() { if (!_setjmp(scheduler)) _longjmp(contexts[thread.x], 1); }

// Each warp runs as far as it can before the next has a turn, which exposes a missing barrier.
void run_block() {
  std::fill_n(finished, threads.x, false);
  while (std::count(finished, finished + threads.x, false))
    for (unsigned warp = 0; warp < threads.x / 32; warp++)
      for (unsigned before = ~0u; std::exchange(before, warps[warp].round) != warps[warp].round;)
        for (thread.x = 32 * warp; thread.x < 32 * warp + 32; thread.x++)
          if (!finished[thread.x]) resume();
}
}  // namespace fibres

// Planted faults: counters of so few bits, and bits of a warp's exchange that are stuck at 0.
static unsigned counter_bits = 32, stuck_bits;

#define __device__
#define __global__
#define __shared__
#define __grid_constant__
#define __forceinline__
#define __launch_bounds__(...)
#define threadIdx fibres::thread
#define blockIdx fibres::block
#define blockDim fibres::threads
#define __popc __builtin_popcount
#define __ffs __builtin_ffs

static unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return (uint64_t(high) << 32 | low) << by % 32 >> 32; }

static const uint64_t* in_warp(uint64_t value) { return fibres::meet(fibres::warps[threadIdx.x / 32], 32, value); }
static void __syncwarp() { in_warp(0); }
static unsigned __shfl_sync(unsigned, unsigned value, unsigned from) { return in_warp(value)[from]; }
static unsigned __shfl_up_sync(unsigned, unsigned value, unsigned distance) {
  const unsigned own = threadIdx.x % 32;
  return in_warp(value)[own < distance ? own : own - distance];
}
template <class T>
static T __shfl_xor_sync(unsigned, T value, unsigned step) {
  return in_warp(value)[threadIdx.x % 32 ^ step] & ~uint64_t(sizeof(T) == 4 ? stuck_bits : 0);
}
static unsigned __ballot_sync(unsigned, bool vote) {
  const uint64_t* votes = in_warp(vote);
  unsigned mask = 0;
  for (int i = 0; i < 32; i++) mask |= votes[i] << i;
  return mask;
}

// The clock moves only at a block's barriers, so that no test depends on real time.
static long long cycles_of_a_barrier;
static long long clock64() { return fibres::whole.round * cycles_of_a_barrier; }
static void __syncthreads() { fibres::meet(fibres::whole, blockDim.x, 0); }
static bool __syncthreads_or(bool vote) {
  const uint64_t* votes = fibres::meet(fibres::whole, blockDim.x, vote);
  return std::any_of(votes, votes + blockDim.x, [](uint64_t vote) { return vote; });
}

// The buffer of the counters that `counter_bits` narrows.
static const char *counters, *counters_end;
template <class T>
static T atomicAdd(T* to, T value) {
  const bool narrow = counter_bits < 32 && (char*)to >= counters && (char*)to < counters_end;
  return std::exchange(*to, narrow ? (*to + value) % (1u << counter_bits) : *to + value);
}
template <class T>
static T atomicMax(T* to, T value) { return std::exchange(*to, std::max(*to, value)); }
