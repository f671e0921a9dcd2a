// A stand-in for NVIDIA's driver library. It runs the real kernel source on the host, with a fibre
// for each thread of a block, so the tests can drive the real binary with `--device gpu`.
//
// Environment variables set its devices and its faults: see `setting` below.
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace fibres {
constexpr unsigned MOST = 1024, STACK = 1 << 15;
struct Index { unsigned x, y; };
// Threads arrive with a value each. Two sets of values let a fast thread arrive at the next barrier
// while a slow one still reads this one's.
struct Barrier { unsigned arrived, round; uint64_t values[2][MOST]; };

Index thread, block;
unsigned threads;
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
  std::fill_n(finished, threads, false);
  while (std::count(finished, finished + threads, false))
    for (unsigned warp = 0; warp < threads / 32; warp++)
      for (unsigned before = ~0u; std::exchange(before, warps[warp].round) != warps[warp].round;)
        for (thread.x = 32 * warp; thread.x < 32 * warp + 32; thread.x++)
          if (!finished[thread.x]) resume();
}
}  // namespace fibres

#define __device__
#define __global__
#define __shared__
#define __launch_bounds__(threads)
#define threadIdx fibres::thread
#define blockIdx fibres::block
#define __popc __builtin_popcount
using std::min;

static const uint64_t* in_warp(uint64_t value) { return fibres::meet(fibres::warps[threadIdx.x / 32], 32, value); }
static void __syncwarp() { in_warp(0); }
static uint64_t __shfl_xor_sync(unsigned, uint64_t value, unsigned step) { return in_warp(value)[threadIdx.x % 32 ^ step]; }
static unsigned __ballot_sync(unsigned, bool vote) {
  const uint64_t* votes = in_warp(vote);
  unsigned mask = 0;
  for (int i = 0; i < 32; i++) mask |= votes[i] << i;
  return mask;
}
static void __syncthreads() { fibres::meet(fibres::whole, fibres::threads, 0); }
static bool __syncthreads_or(bool vote) {
  const uint64_t* votes = fibres::meet(fibres::whole, fibres::threads, vote);
  return std::any_of(votes, votes + fibres::threads, [](uint64_t vote) { return vote; });
}
template <class T>
static T atomicAdd(T* to, T value) { return std::exchange(*to, *to + value); }

constexpr size_t MOST_SHARED = 227 << 10;
unsigned long long shared[MOST_SHARED / 8];

#include "../../src/colour/cuda/kernels.cu"

static long setting(const char* name, long otherwise) { return getenv(name) ? atol(getenv(name)) : otherwise; }
static size_t shared_limit() { return setting("FAKE_SHARED_BYTES", MOST_SHARED); }
static size_t memory() { return setting("FAKE_MEMORY_MIB", 1024) << 20; }

enum { SUCCESS = 0, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NO_DEVICE = 100, ILLEGAL_ADDRESS = 700 };
using Caller = void (*)(void**);
static thread_local void* current_context;
static std::mutex device;
static long launches;

template <class... Arguments, size_t... I>
static void call(void (*kernel)(Arguments...), void** arguments, std::index_sequence<I...>) {
  kernel(*static_cast<Arguments*>(arguments[I])...);
}
template <class... Arguments>
static void call(void (*kernel)(Arguments...), void** arguments) { call(kernel, arguments, std::index_sequence_for<Arguments...>()); }

extern "C" {
int cuDriverGetVersion(int* version) { return *version = setting("FAKE_VERSION", 13000), SUCCESS; }
int cuInit(unsigned) { return setting("FAKE_DEVICES", 1) ? SUCCESS : NO_DEVICE; }
int cuDeviceGetCount(int* count) { return *count = setting("FAKE_DEVICES", 1), SUCCESS; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, SUCCESS; }
int cuDeviceGetAttribute(int* value, int attribute, int) {
  enum { MAJOR = 75, MINOR = 76, SHARED_OPT_IN = 97 };
  *value = attribute == MAJOR ? setting("FAKE_MAJOR", 7) : attribute == MINOR ? 5 : attribute == SHARED_OPT_IN ? shared_limit() : 0;
  return SUCCESS;
}
int cuDevicePrimaryCtxRetain(uintptr_t* context, int device) { return *context = device + 1, SUCCESS; }
int cuCtxGetCurrent(void** context) { return *context = current_context, SUCCESS; }
int cuCtxSetCurrent(void* context) { return current_context = context, SUCCESS; }
int cuMemGetInfo_v2(size_t* free, size_t* total) { return *free = *total = memory(), SUCCESS; }
int cuModuleGetFunction(Caller* function, void*, const char* name) {
  if (!strcmp(name, "join")) *function = [](void** arguments) { call(join, arguments); };
  else *function = [](void** arguments) { call(multiply, arguments); };
  return SUCCESS;
}

// Fresh memory holds rubbish, as on a device.
int cuMemAlloc_v2(void** pointer, size_t bytes) {
  if (!bytes || bytes > memory()) return bytes ? OUT_OF_MEMORY : INVALID_VALUE;
  return *pointer = memset(malloc(bytes), 0xa5, bytes), SUCCESS;
}
int cuMemFree_v2(void* pointer) { return free(pointer), SUCCESS; }
int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes, void*) { return memcpy(to, from, bytes), SUCCESS; }
int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes, void*) { return memcpy(to, from, bytes), SUCCESS; }
// FAKE_FILL=1 miscounts, and FAKE_FILL=255 starts each histogram's counters at the brink.
int cuMemsetD8Async(void* to, unsigned char byte, size_t bytes, void*) {
  return memset(to, bytes > 1024 ? setting("FAKE_FILL", byte) : byte, bytes), SUCCESS;
}

int cuLaunchKernel(Caller function, unsigned blocks_x, unsigned blocks_y, unsigned, unsigned threads, unsigned, unsigned,
                   unsigned shared_bytes, void*, void** arguments, void**) {
  std::lock_guard lock(device);
  if (!launches++) fibres::start_all();
  if (launches > setting("FAKE_GOOD_LAUNCHES", launches)) return ILLEGAL_ADDRESS;
  if (!blocks_x || !blocks_y || blocks_y > 65535 || threads > fibres::MOST || shared_bytes > shared_limit()) return INVALID_VALUE;
  fibres::threads = threads;
  fibres::kernel = [=] { function(arguments); };
  memset(shared, 0xa5, MOST_SHARED);
  for (blockIdx.y = 0; blockIdx.y < blocks_y; blockIdx.y++)
    for (blockIdx.x = 0; blockIdx.x < blocks_x; blockIdx.x++) fibres::run_block();
  const auto* bytes = (const unsigned char*)shared;
  return std::all_of(bytes + shared_bytes, bytes + MOST_SHARED, [](int byte) { return byte == 0xa5; }) ? SUCCESS : ILLEGAL_ADDRESS;
}

// Every call is finished when it returns, so these have nothing to do.
#define MAKES_A_HANDLE(name) int name(uintptr_t* handle) { return *handle = 1, SUCCESS; }
#define SUCCEEDS(name) int name() { return SUCCESS; }
MAKES_A_HANDLE(cuModuleLoadData) MAKES_A_HANDLE(cuStreamCreate) MAKES_A_HANDLE(cuEventCreate)
SUCCEEDS(cuDevicePrimaryCtxRelease_v2) SUCCEEDS(cuModuleUnload) SUCCEEDS(cuFuncSetAttribute) SUCCEEDS(cuCtxSynchronize)
SUCCEEDS(cuStreamSynchronize) SUCCEEDS(cuStreamWaitEvent) SUCCEEDS(cuStreamDestroy_v2) SUCCEEDS(cuEventRecord)
SUCCEEDS(cuEventDestroy_v2)
}
