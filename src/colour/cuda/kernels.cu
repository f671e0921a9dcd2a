// The merged join on a GPU. docs/methods.md teaches it, and docs/gpu.md says what differs here.
//
// A block counts one lane at a time. Its warps share the column sets of each level, and a warp's
// threads take 32 states of one list. Black's counts are stored, and white's are multiplied by them
// as each lane ends.
//
// After a change, run scripts/ptx to rebuild kernels.ptx. tests/cuda/driver.cpp compiles this file
// for the host. description.rs and slot.rs write the structs below, word for word.

typedef unsigned int u32;
typedef unsigned long long u64;

constexpr u32 WARP = 32, WHOLE_WARP = ~0u;
constexpr u32 MOST_LINES = 16, MOST_DEPTH = 32, SYMMETRIES = 8;
// The words of 32 states whose tails are counted at once.
constexpr u32 WORDS = 4;
constexpr u32 NONE = ~0u;
// Padding: a state that every queen attacks.
constexpr u64 DEAD = ~0ull;

// A row of the search. Steps form a tree, each followed by its first child: the rows of p, which
// make the seeds, and then those of the cores. The last step of a core counts its tails.
struct Step {
  u64 first_square;  // its diagonals
  u32 allowed;       // columns
  u32 depth;
  u32 parent, sibling;  // places among the steps, or NONE
  u32 sets, set_count;  // its column sets
  u32 makes_seeds;      // if so, bit i of a set stands for the lane's i-th column
  u32 core;             // or NONE
};

struct Core {
  u32 rows, row_count;    // of its tails: rising | falling << 8 | allowed << 16
  u32 tails, tail_count;  // the first square in `open` of each row, and their distance << 16
  u32 per_tail;           // 2^20 / tail_count, rounded up
  u32 first_line;
};

// Each part of a cell has its images, and says whether it needs the full test.
struct Unit { u64 images[SYMMETRIES]; u32 ties, first_line, line_step, unused; };
struct S { u64 images[SYMMETRIES]; u32 ties, black_targets[2], unused; };
struct T { u64 images[SYMMETRIES]; u32 ties, black_lane, mirrored, unused; };

// One colour's half of a batch. Lists are named by their offsets in the description.
struct Join {
  u32 steps, lanes;
  u32 units, unit_count, target_count;
  u32 pair_starts;  // for each set of a last step, where its pairs start: x | y << 4 | target << 8
  u32 seed_list;    // the set of all the lane's columns. The lists of q's sets follow from there
  u32 depths, tail_rows;
  u32 checked_lane, fullest_unit, picked_unit, picked_target;
  u32 ss, ts, black_target_count, full_weight;  // white alone
  u32 unused;
};

struct List { u32 start, len; };

struct Results {
  u32 next_lane, unused;
  u64 subtotal[3];  // in digits of base 2^32, not yet carried
  u64 lost;         // all that was added to counters, less all that was read from them
  // For each colour: the greatest count of a unit << 32 | its target, and one more count.
  u64 fullest[2], picked[2];
};

struct Launch {
  const u32* description;
  Results* results;
  u32* black;  // by lane, then by target, and then by unit
  // These have a stretch for each block. A table is all zeros between two lanes.
  u32* tables;
  List* lists;
  u64* states;
  u32 lists_of_a_block, room;  // a level has room for so many states
  u32 first_lane, lane_step, lane_count, unused;
  Join join;
};

static_assert(sizeof(Step) == 40 && sizeof(Unit) == 80 && sizeof(Launch) == 144, "see slot.rs");

// A bit for each of some states.
struct alignas(16) Slice { u32 words[WORDS]; };

struct BlockMemory { u32 lane, used, unused[2]; };

// It is followed by `open`: for each tail row and column, the states that leave that square open.
struct WarpMemory {
  union {
    u64 waiting[WORDS * WARP];
    Slice taken[64];  // for each diagonal
  };
  u32 cursors[MOST_DEPTH];  // for each level, the first of the warp's sets that is still to fill
};

static_assert(sizeof(BlockMemory) == 16 && sizeof(WarpMemory) == 1152, "see shape.rs");

extern __shared__ Slice shared[];

// Swaps bit j of thread i with bit i of thread j.
__device__ __forceinline__ u32 transpose(u32 word, u32 thread) {
  u32 low = 0xffff;
#pragma unroll
  for (u32 step = 16; step; step /= 2, low ^= low << step) {
    const u32 other = __shfl_xor_sync(WHOLE_WARP, word, step);
    word = thread & step ? (word & ~low) | (other >> step & low) : (word & low) | (other << step & ~low);
  }
  return word;
}

__device__ __forceinline__ void add_from_warp(u64* to, u64 value, u32 thread) {
  for (u32 step = 16; step; step /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, step);
  if (thread == 0 && value) atomicAdd(to, value);
}

// The size of a cell's orbit if the cell is its greatest, and otherwise 0.
__device__ __forceinline__ u32 weight(const Unit& unit, const S& s, const T& t) {
  const u64 own = unit.images[0] | s.images[0] | t.images[0];
  u32 fixing = 1;
#pragma unroll 1
  for (u32 symmetry = 1; symmetry < SYMMETRIES; symmetry++) {
    const u64 image = unit.images[symmetry] | s.images[symmetry] | t.images[symmetry];
    if (image > own) return 0;
    fixing += image == own;
  }
  return SYMMETRIES / fixing;
}

// One thread's view of its block's work.
struct Search {
  const Launch& launch;
  const u32 thread, warp, warps;
  BlockMemory& block;
  WarpMemory& own;
  u32* const table;
  List* const lists;
  u64* const states;
  u32 seed_column;  // the lane's column with this thread's number
  u64 lost;

  __device__ __forceinline__ static WarpMemory& memory_of(u32 warp, u32 tail_rows) {
    const u32 slices = sizeof(WarpMemory) / sizeof(Slice) + tail_rows * MOST_LINES;
    return *(WarpMemory*)(shared + 1 + warp * slices);
  }

  __device__ __forceinline__ explicit Search(const Launch& launch)
      : launch(launch), thread(threadIdx.x % WARP), warp(threadIdx.x / WARP), warps(blockDim.x / WARP),
        block(*(BlockMemory*)shared), own(memory_of(warp, launch.join.tail_rows)),
        table(launch.tables + u64(blockIdx.x) * launch.join.unit_count * launch.join.target_count),
        lists(launch.lists + u64(blockIdx.x) * launch.lists_of_a_block),
        states(launch.states + u64(blockIdx.x) * launch.join.depths * launch.room),
        seed_column(0), lost(0) {}

  template <class Item>
  __device__ __forceinline__ const Item& read(u32 list, u32 place) const {
    return ((const Item*)(launch.description + list))[place];
  }

  __device__ __forceinline__ List& list_of(const Step& step, u32 set) const {
    return lists[(step.makes_seeds ? 0 : launch.join.seed_list) + set];
  }

  // Makes the states of a column set: those of each of its subsets that leave the missing column
  // open. `take` gets this thread's state, whether it is one, its place among the warp's, and their
  // number. The empty set, of a core without rows, has the seeds as they are.
  template <class Take>
  __device__ __forceinline__ void extend(const Step& step, u32 set, Take take) const {
    const u32 column = step.makes_seeds ? seed_column : thread;
    const bool has_parent = set ? (set >> thread & step.allowed >> column & 1) : thread == 0;
    const List parent = has_parent ? list_of(step, set & ~(1u << thread)) : List{0, 0};
    for (u32 left = __ballot_sync(WHOLE_WARP, parent.len != 0); left; left &= left - 1) {
      const u32 owner = __ffs(left) - 1;
      const u64* from = states + __shfl_sync(WHOLE_WARP, parent.start, owner);
      const u32 len = __shfl_sync(WHOLE_WARP, parent.len, owner);
      const u64 queen = step.first_square << __shfl_sync(WHOLE_WARP, column, owner);
#pragma unroll 1
      for (u32 first = 0; first < len; first += WARP) {
        const bool inside = first + thread < len;
        const u64 state = inside ? from[first + thread] : DEAD;
        const bool passes = inside && !(state & queen);
        const u32 passed = __ballot_sync(WHOLE_WARP, passes);
        take(state | queen, passes, __popc(passed & ((1u << thread) - 1)), __popc(passed));
      }
    }
  }

  // Fills a level as far as its room goes, and returns whether sets are left for another round. A
  // set has no more states than the level above, so each round fills at least one.
  __device__ __forceinline__ bool fill(const Step& step, bool afresh) {
    const u32 cursor = afresh ? 0 : own.cursors[step.depth];
    if (threadIdx.x == 0) block.used = 0;
    __syncthreads();
    u32 stopped_at = NONE;
    for (u32 place = warp; place < step.set_count; place += warps) {
      const u32 set = read<u32>(step.sets, place);
      List list = {0, 0};
      if (place >= cursor && stopped_at == NONE)
        extend(step, set, [&](u64, bool, u32, u32 passed) { list.len += passed; });
      if (list.len) {
        if (thread == 0) list.start = atomicAdd(&block.used, list.len);
        list.start = __shfl_sync(WHOLE_WARP, list.start, 0);
        if (list.start + list.len > launch.room) stopped_at = place, list.len = 0;
      }
      if (list.len) {
        list.start += step.depth * launch.room;
        u64* to = states + list.start;
        extend(step, set, [&](u64 state, bool passes, u32 rank, u32 passed) {
          if (passes) to[rank] = state;
          to += passed;
        });
      }
      if (thread == 0) list_of(step, set) = list;
    }
    if (thread == 0) own.cursors[step.depth] = stopped_at;
    return __syncthreads_or(stopped_at != NONE);
  }

  // Slices the waiting states, and finds which of them leave each square of the tail rows open.
  template <u32 USED>
  __device__ __forceinline__ void find_open(const Core& core, u32 waiting, Slice* open) {
    Slice low = {}, high = {};
#pragma unroll
    for (u32 word = 0; word < USED; word++) {
      const u64 state = word * WARP + thread < waiting ? own.waiting[word * WARP + thread] : DEAD;
      low.words[word] = transpose(u32(state), thread);
      high.words[word] = transpose(u32(state >> 32), thread);
    }
    __syncwarp();
    own.taken[thread] = low, own.taken[WARP + thread] = high;
    __syncwarp();
#pragma unroll 1
    for (u32 square = thread; square < core.row_count * MOST_LINES; square += WARP) {
      const u32 row = read<u32>(core.rows, square / MOST_LINES), column = square % MOST_LINES;
      const Slice rising = own.taken[(row + column) % 64], falling = own.taken[((row >> 8) + column) % 64];
      const u32 allowed = row >> (16 + column) & 1 ? ~0u : 0;
      Slice left = {};
#pragma unroll
      for (u32 word = 0; word < USED; word++) left.words[word] = allowed & ~(rising.words[word] | falling.words[word]);
      open[square] = left;
    }
    __syncwarp();
  }

  // A thread takes one tail and one pair of free columns.
  template <u32 USED>
  __device__ __forceinline__ void count_words(const Core& core, u32 place, u32 waiting) {
    Slice* open = (Slice*)(&own + 1);
    find_open<USED>(core, waiting, open);
    const u32 pairs = read<u32>(launch.join.pair_starts, place);
    const u32 items = (read<u32>(launch.join.pair_starts, place + 1) - pairs) * core.tail_count;
#pragma unroll 1
    for (u32 item = thread; item < items; item += WARP) {
      const u32 pair_place = item * core.per_tail >> 20, tail_place = item - pair_place * core.tail_count;
      const u32 pair = read<u32>(pairs, pair_place), tail = read<u32>(core.tails, tail_place);
      const u32 x = pair & 15, y = pair >> 4 & 15, a = tail & 255, b = tail >> 8 & 255;
      if (y - x == tail >> 16) continue;  // the two queens would attack each other
      const Slice ax = open[a + x], by = open[b + y], ay = open[a + y], bx = open[b + x];
      u32 ways = 0;
#pragma unroll
      for (u32 word = 0; word < USED; word++)
        ways += __popc(ax.words[word] & by.words[word]) + __popc(ay.words[word] & bx.words[word]);
      if (ways) atomicAdd(table + core.first_line + (pair >> 8) * core.tail_count + tail_place, ways);
      lost += ways;
    }
  }

  __device__ __forceinline__ void count_waiting(const Core& core, u32 place, u32 waiting) {
    __syncwarp();
    if (waiting > 2 * WARP) count_words<WORDS>(core, place, waiting);
    else if (waiting > WARP) count_words<2>(core, place, waiting);
    else count_words<1>(core, place, waiting);
  }

  // The last level of a core is never stored.
  __device__ __forceinline__ void count_tails(const Step& step) {
    const Core& core = read<Core>(step.core, 0);
    for (u32 place = warp; place < step.set_count; place += warps) {
      u32 waiting = 0;
      extend(step, read<u32>(step.sets, place), [&](u64 state, bool passes, u32 rank, u32 passed) {
        if (passes) own.waiting[waiting + rank] = state;
        waiting += passed;
        if (waiting > (WORDS - 1) * WARP) count_waiting(core, place, waiting), waiting = 0;
      });
      if (waiting) count_waiting(core, place, waiting);
    }
  }

  // Walks the tree of steps. A level that had too little room is filled again once all below it
  // are done, since counts only add up.
  __device__ __forceinline__ void count_lane(u32 lane) {
    u32 columns = read<u32>(launch.join.lanes, lane);
    for (u32 skipped = 0; skipped < thread && columns; skipped++) columns &= columns - 1;
    seed_column = columns ? __ffs(columns) - 1 : 0;
    u32 unfinished = 0;  // levels, by depth
    bool afresh = true;
    for (u32 place = 0; place != NONE;) {
      const Step* step = &read<Step>(launch.join.steps, place);
      if (step->core == NONE) {
        unfinished = (unfinished & ~(1u << step->depth)) | u32(fill(*step, afresh)) << step->depth;
        place++, afresh = true;
        continue;
      }
      count_tails(*step);
      while (afresh && step->sibling == NONE && step->parent != NONE) {
        place = step->parent, step = &read<Step>(launch.join.steps, place);
        afresh = !(unfinished >> step->depth & 1);
      }
      if (afresh) place = step->sibling;
    }
    __syncthreads();
  }

  // Hands each count of the lane to `use`, and leaves the table empty.
  template <class Use>
  __device__ __forceinline__ void empty_table(u32 colour, u32 lane, Use use) {
    const Join& join = launch.join;
    for (u32 place = thread; place < join.unit_count; place += WARP) {
      const Unit& unit = read<Unit>(join.units, place);
#pragma unroll 1
      for (u32 target = warp; target < join.target_count; target += warps) {
        u32& counter = table[unit.first_line + target * unit.line_step];
        const u32 count = counter;
        counter = 0, lost -= count;
        use(place, unit, target, count);
        if (lane != join.checked_lane || !count) continue;
        if (place == join.fullest_unit) atomicMax(&launch.results->fullest[colour], u64(count) << 32 | target);
        if (place == join.picked_unit && target == join.picked_target) launch.results->picked[colour] = count;
      }
    }
  }

  // Counts lanes until the launch has none left, and calls `finish` after each.
  template <class Finish>
  __device__ __forceinline__ void count_lanes(Finish finish) {
    if (threadIdx.x == 0) states[0] = 0, lists[0] = List{0, 1};
    for (;;) {
      if (threadIdx.x == 0) block.lane = atomicAdd(&launch.results->next_lane, 1u);
      __syncthreads();
      if (block.lane >= launch.lane_count) break;
      const u32 lane = launch.first_lane + block.lane * launch.lane_step;
      count_lane(lane);
      finish(lane);
    }
    // A counter that wrapped has lost 2^32, which no other can make up for.
    add_from_warp(&launch.results->lost, lost, thread);
  }
};

// That leaves a thread 80 registers. With 64, some cards spill.
extern "C" __global__ void __launch_bounds__(768) count_black(const __grid_constant__ Launch launch) {
  Search search(launch);
  search.count_lanes([&](u32 lane) {
    const u32 units = launch.join.unit_count;
    u32* to = launch.black + u64(lane) * launch.join.target_count * units;
    search.empty_table(1, lane, [&](u32 place, const Unit&, u32 target, u32 count) { to[target * units + place] = count; });
  });
}

extern "C" __global__ void __launch_bounds__(768) count_white(const __grid_constant__ Launch launch) {
  Search search(launch);
  search.count_lanes([&](u32 lane) {
    const Join& join = launch.join;
    const S& s = search.read<S>(join.ss, lane);
    // A thread has under 2^13 cells of a lane, and each adds under 2^35 to either half.
    u64 low = 0, high = 0;
    search.empty_table(0, lane, [&](u32 place, const Unit& unit, u32 target, u32 white) {
      if (!white) return;
      const T& t = search.read<T>(join.ts, target);
      const u64 line = u64(t.black_lane) * join.black_target_count + s.black_targets[t.mirrored];
      const u64 product = u64(white) * launch.black[line * join.unit_count + place];
      const u32 times = unit.ties | s.ties | t.ties ? weight(unit, s, t) : join.full_weight;
      low += u64(u32(product)) * times, high += (product >> 32) * times;
    });
    // A batch has under 2^14 lanes of under 2^10 threads, and each adds under 2^33 to a digit.
    u64* digits = launch.results->subtotal;
    add_from_warp(digits, u32(low), search.thread);
    add_from_warp(digits + 1, (low >> 32) + u32(high), search.thread);
    add_from_warp(digits + 2, high >> 32, search.thread);
  });
}
