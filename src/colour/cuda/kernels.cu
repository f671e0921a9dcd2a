// The colour join on a GPU. docs/kernel.md explains the kernel, and says what differs here.
//
// A block counts one lane at a time. Its warps share the column sets of each level, and a warp's
// threads take 32 states of one set. As a lane ends, its counts are read under each of its views:
// black's are stored by cell, and white's are multiplied by those.
//
// After a change, run scripts/ptx to rebuild kernels.ptx. tests/cuda/driver.cpp compiles this file
// for the host. description.rs and workspace.rs write the structs below, word for word.

typedef unsigned int u32;
typedef unsigned long long u64;

constexpr u32 WARP = 32, WHOLE_WARP = ~0u;
constexpr u32 MOST_LINES = 17, MOST_VIEWS = 4, MOST_DEPTH = 32, SYMMETRIES = 8;
// The words of 32 states whose tails are counted at once.
constexpr u32 WORDS = 4;
// The stretches of a level's room for each warp. More fill it more evenly, but each wastes its end.
constexpr u32 STRETCHES = 4;
constexpr u32 NONE = ~0u;
// Padding: a state that every queen attacks, so that no tail finishes it.
constexpr u64 DEAD = ~0ull;

// A row of the search. Steps form a tree, each followed by its first child: the rows of p, which
// make the seeds, and then those of the heads. The last step of a head counts its tails.
struct SearchRow {
  u64 first_square;  // its diagonals
  u32 allowed;       // columns
  u32 depth;
  u32 parent, sibling;  // places among the steps, or NONE
  u32 sets, set_count;  // its column sets
  u32 makes_seeds;      // if so, bit i of a set stands for the lane's i-th column
  u32 head;             // or NONE
};

struct Head {
  u32 rows, row_count;    // of its tails: rising | falling << 6 | allowed << 12
  u32 tails, tail_count;  // the first square in `open` of each row, and their distance: a | b << 10 | d << 20
  u32 per_tail;           // 2^24 / tail_count, rounded up, in place of a division
  u32 first_tally;
};

// For each view, the index of the s or t that it stands for, or NONE.
struct Lane { u32 columns, serves[MOST_VIEWS]; };

// Where a table has its counts.
struct RowSet { u32 first_tally, line_step; };

// One search of one colour. Lists are named by their offsets in the description.
struct Join {
  u32 steps, lanes, row_sets;
  u32 targets;      // for each view, that of each t if the join is white's, or else of each s
  u32 pair_starts;  // for each set of a last step, where its pairs start: x | y << 8 | target << 16
  u32 seed_list;    // the set of all the lane's columns. The lists of q's sets follow from there
  u32 depths, tail_rows, tallies;
};

// A unit, an s or a t. Only a unit has row sets: white's and black's.
struct Part { u64 images[SYMMETRIES]; u32 ties, row_sets[2], unused; };

// The cells of a batch. Among those of one s, a cell's number is t * unit_count + unit.
struct Cells {
  u32 units, unit_count, ss, s_count, ts, t_count;
  u32 black_row_sets, full_weight;
  u32 checked_s, checked_cell;
};

struct List { u32 start, len; };

struct Results {
  u32 time_is_up, next_lane;
  u64 subtotal[3];  // in digits of base 2^32, not yet carried
  u64 lost;         // all that was added to counters, less all that was read from them
  // White's and black's count of the checked cell.
  u64 checked[2];
  // The same for the cell with solutions whose number is least, after an XOR with the checked cell's:
  // the complement of that << 32 | the count. They stay 0 if the checked s has no solutions.
  u64 solved[2];
};

struct Launch {
  const u32* description;
  Results* results;
  u32* black;  // by s, then by t, and then by row set
  // These have a stretch for each block. A table is all zeros between two lanes.
  u32* tables;
  List* lists;
  u64* states;
  u32 lists_of_a_block, room;  // a level has room for so many states
  u32 lane_step, lane_count;
  u32 cycles;  // no lane is begun once a block has run for so long
  Join join;
  Cells cells;
};

static_assert(sizeof(SearchRow) == 40 && sizeof(Part) == 80 && sizeof(Launch) == 144, "see workspace.rs");

// A bit for each of some states.
template <u32 USED>
struct alignas(4 * USED) Words { u32 words[USED]; };
typedef Words<WORDS> Slice;

struct BlockMemory { u32 lane, used; long long began; };

// A list from which a column set takes states. Those of all its parents are numbered together, and
// this one's come before `end`. A state's number and `offset` add up to its place in memory.
struct alignas(16) Parent { u32 end, offset; u64 queen; };

// It is followed by `open`: for each tail row and column, the states that leave that square open.
// A row has an odd number of squares, so that those of one column lie in different banks.
struct WarpMemory {
  union {
    u64 waiting[WORDS * WARP];
    Slice taken[64];  // for each diagonal
  };
  Parent parents[MOST_LINES - 1];
  u32 cursors[MOST_DEPTH];  // for each level, the first of the warp's sets that is still to fill
};

static_assert(sizeof(BlockMemory) == 16 && sizeof(WarpMemory) == 1408, "see block_size.rs");

extern __shared__ Slice shared[];

// Swaps bit j of thread i with bit i of thread j.
__device__ __forceinline__ u32 transpose(u32 word, u32 thread) {
  u32 low = 0xffff;
#pragma unroll
  for (u32 step = 16; step; step /= 2, low ^= low << step) {
    const u32 other = __shfl_xor_sync(WHOLE_WARP, word, step), kept = thread & step ? ~low : low;
    const u32 turned = __funnelshift_l(other, other, thread & step ? 32 - step : step);
    word = (word & kept) | (turned & ~kept);
  }
  return word;
}

__device__ __forceinline__ void add_from_warp(u64* to, u64 value, u32 thread) {
  for (u32 step = 16; step; step /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, step);
  if (thread == 0 && value) atomicAdd(to, value);
}

// The size of a cell's orbit if the cell is its greatest, and otherwise 0.
__device__ __forceinline__ u32 weight(const Part& unit, const Part& s, const Part& t) {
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
        table(launch.tables + u64(blockIdx.x) * launch.join.tallies),
        lists(launch.lists + u64(blockIdx.x) * launch.lists_of_a_block),
        states(launch.states + u64(blockIdx.x) * launch.join.depths * launch.room),
        seed_column(0), lost(0) {}

  template <class Item>
  __device__ __forceinline__ const Item& read(u32 list, u32 place) const {
    return ((const Item*)(launch.description + list))[place];
  }

  __device__ __forceinline__ List& list_of(const SearchRow& step, u32 set) const {
    return lists[(step.makes_seeds ? 0 : launch.join.seed_list) + set];
  }

  // A column set's parents are the lists of its subsets that lack one column. The empty set, of a head
  // without rows, has the seeds. Returns the number of all their states.
  __device__ __forceinline__ u32 find_parents(const SearchRow& step, u32 set) const {
    const u32 column = step.makes_seeds ? seed_column : thread;
    const bool has_parent = set ? (set >> thread & step.allowed >> column & 1) : thread == 0;
    const List list = has_parent ? list_of(step, set & ~(1u << thread)) : List{0, 0};
    const u32 owners = __ballot_sync(WHOLE_WARP, list.len != 0);
    if (!owners) return 0;
    u32 end = list.len;
#pragma unroll
    for (u32 distance = 1; distance < WARP; distance *= 2) {
      const u32 before = __shfl_up_sync(WHOLE_WARP, end, distance);
      if (thread >= distance) end += before;
    }
    __syncwarp();
    if (list.len) own.parents[rank_among(owners)] = {end, list.start + list.len - end, step.first_square << column};
    __syncwarp();
    return __shfl_sync(WHOLE_WARP, end, WARP - 1);
  }

  // The threads before this one that voted.
  __device__ __forceinline__ u32 rank_among(u32 votes) const { return __popc(votes & ((1u << thread) - 1)); }

  // Makes the states of a column set: those of its parents that leave the missing column open. Most
  // lists are short, so a warp's 32 states can come from several. `take` gets this thread's state,
  // whether it is one, its place among the warp's, their number, and whether they are the last.
  template <class Take>
  __device__ __forceinline__ void extend(u32 candidates, Take take) const {
    const Parent* parent = own.parents;
    const auto load = [&](u32 number) {
      if (number >= candidates) return DEAD;
      while (number >= parent->end) parent++;
      return states[number + parent->offset];
    };
    u64 next = load(thread);
#pragma unroll 1
    for (u32 first = 0; first < candidates; first += WARP) {
      const u64 state = next, queen = parent->queen;
      // It is on its way while this one is used.
      next = load(first + WARP + thread);
      const bool passes = !(state & queen);
      const u32 passed = __ballot_sync(WHOLE_WARP, passes);
      take(state | queen, passes, rank_among(passed), __popc(passed), first + WARP >= candidates);
    }
  }

  // Fills a level as far as its room goes, and returns whether sets are left for another round. A
  // warp takes the room in stretches, and begins a set only if all its candidates would fit. They are
  // no more than the level above has, so each round fills at least one set.
  __device__ __forceinline__ bool fill(const SearchRow& step, bool afresh) {
    const u32 cursor = afresh ? 0 : own.cursors[step.depth];
    const u32 level = step.depth * launch.room, usual_stretch = launch.room / (STRETCHES * warps);
    if (threadIdx.x == 0) block.used = 0;
    __syncthreads();
    u32 stopped_at = NONE, next = 0, end = 0;
    for (u32 place = warp; place < step.set_count; place += warps) {
      const u32 set = read<u32>(step.sets, place);
      u32 candidates = place >= cursor && stopped_at == NONE ? find_parents(step, set) : 0;
      if (candidates > end - next) {
        const u32 stretch = candidates > usual_stretch ? candidates : usual_stretch;
        if (thread == 0) next = atomicAdd(&block.used, stretch);
        next = level + __shfl_sync(WHOLE_WARP, next, 0), end = next + stretch;
        if (end - level > launch.room) stopped_at = place, candidates = 0;
      }
      const u32 start = next;
      if (candidates)
        extend(candidates, [&](u64 state, bool passes, u32 rank, u32 passed, bool) {
          if (passes) states[next + rank] = state;
          next += passed;
        });
      if (thread == 0) list_of(step, set) = {start, next - start};
    }
    if (thread == 0) own.cursors[step.depth] = stopped_at;
    return __syncthreads_or(stopped_at != NONE);
  }

  // Slices the waiting states, and finds which of them leave each square of the tail rows open.
  template <u32 USED>
  __device__ __forceinline__ void find_open(const Head& head, u32 set, u32 waiting, Words<USED>* open) {
    Words<USED> low, high, *taken = (Words<USED>*)own.taken;
#pragma unroll
    for (u32 word = 0; word < USED; word++) {
      const u64 state = word * WARP + thread < waiting ? own.waiting[word * WARP + thread] : DEAD;
      low.words[word] = transpose(u32(state), thread);
      high.words[word] = transpose(u32(state >> 32), thread);
    }
    __syncwarp();
    taken[thread] = low, taken[WARP + thread] = high;
    __syncwarp();
    // Half a warp takes a row. It can leave out the first column of the set, and so reach a 17th.
    const u32 column = thread % 16 + (thread % 16 >= u32(__ffs(set) - 1));
    const u32 rows = head.rows, row_count = head.row_count;
#pragma unroll 1
    for (u32 index = thread / 16; index < row_count; index += 2) {
      const u32 row = read<u32>(rows, index);
      const Words<USED> rising = taken[(row + column) % 64], falling = taken[((row >> 6) + column) % 64];
      const u32 allowed = row >> (12 + column) & 1 ? ~0u : 0;
      Words<USED> left;
#pragma unroll
      for (u32 word = 0; word < USED; word++) left.words[word] = allowed & ~(rising.words[word] | falling.words[word]);
      open[index * MOST_LINES + column] = left;
    }
    __syncwarp();
  }

  // A thread keeps one tail, and shares the pairs of free columns with the others that have it.
  template <u32 USED>
  __device__ __forceinline__ void count_words(const Head& head, u32 place, u32 set, u32 waiting) {
    Words<USED>* open = (Words<USED>*)(&own + 1);
    find_open<USED>(head, set, waiting, open);
    const u32 tail_count = head.tail_count, sharers = WARP * head.per_tail >> 24;
    const u32 sharer = thread * head.per_tail >> 24, pair_step = sharers ? sharers : 1;
    const u32 first = read<u32>(launch.join.pair_starts, place) + sharer, end = read<u32>(launch.join.pair_starts, place + 1);
    if (sharer >= pair_step) return;
#pragma unroll 1
    for (u32 index = thread - sharer * tail_count; index < tail_count; index += WARP) {
      const u32 tail = read<u32>(head.tails, index), tally = head.first_tally + index;
      const Words<USED>*a = open + (tail & 1023), *b = open + (tail >> 10 & 1023);
#pragma unroll 1
      for (u32 at = first; at < end; at += pair_step) {
        const u32 pair = launch.description[at], x = pair & 255, y = pair >> 8 & 255;
        const Words<USED> ax = a[x], by = b[y], ay = a[y], bx = b[x];
        u32 ways = 0;
#pragma unroll
        for (u32 word = 0; word < USED; word++)
          ways += __popc(ax.words[word] & by.words[word]) + __popc(ay.words[word] & bx.words[word]);
        // Two queens attack each other if their columns are as far apart as their rows.
        if (ways && y - x != tail >> 20) atomicAdd(table + (tally + (pair >> 16) * tail_count), ways), lost += ways;
      }
    }
  }

  __device__ __forceinline__ void count_waiting(const Head& head, u32 place, u32 set, u32 waiting) {
    __syncwarp();
    if (waiting > 2 * WARP) count_words<WORDS>(head, place, set, waiting);
    else if (waiting > WARP) count_words<2>(head, place, set, waiting);
    else count_words<1>(head, place, set, waiting);
  }

  // The last level of a head is never stored.
  __device__ __forceinline__ void count_tails(const SearchRow& step) {
    const Head& head = read<Head>(step.head, 0);
    for (u32 place = warp; place < step.set_count; place += warps) {
      const u32 set = read<u32>(step.sets, place), candidates = find_parents(step, set);
      if (!candidates) continue;
      u32 waiting = 0;
      extend(candidates, [&](u64 state, bool passes, u32 rank, u32 passed, bool last) {
        if (passes) own.waiting[waiting + rank] = state;
        waiting += passed;
        if (waiting > (last ? 0 : (WORDS - 1) * WARP)) count_waiting(head, place, set, waiting), waiting = 0;
      });
    }
  }

  // Walks the tree of steps. A level that had too little room is filled again once all below it
  // are done, since counts only add up.
  __device__ __forceinline__ void count_lane(u32 columns) {
    for (u32 skipped = 0; skipped < thread && columns; skipped++) columns &= columns - 1;
    seed_column = columns ? __ffs(columns) - 1 : 0;
    u32 unfinished = 0;  // levels, by depth
    bool afresh = true;
    for (u32 place = 0; place != NONE;) {
      const SearchRow* step = &read<SearchRow>(launch.join.steps, place);
      if (step->head == NONE) {
        unfinished = (unfinished & ~(1u << step->depth)) | u32(fill(*step, afresh)) << step->depth;
        place++, afresh = true;
        continue;
      }
      count_tails(*step);
      while (afresh && step->sibling == NONE && step->parent != NONE) {
        place = step->parent, step = &read<SearchRow>(launch.join.steps, place);
        afresh = !(unfinished >> step->depth & 1);
      }
      if (afresh) place = step->sibling;
    }
    __syncthreads();
  }

  // The lane's count for a row set, and for one of the other colour's column sets, under a view.
  __device__ __forceinline__ u32 count_of(RowSet rows, u32 view, u32 column_set, u32 column_sets) const {
    return table[rows.first_tally + read<u32>(launch.join.targets, view * column_sets + column_set) * rows.line_step];
  }

  __device__ __forceinline__ u32* black_counts(u32 s, u32 t) const {
    return launch.black + u64(s * launch.cells.t_count + t) * launch.cells.black_row_sets;
  }

  __device__ __forceinline__ void store_black(u32 view, u32 t) const {
    const Cells& cells = launch.cells;
    for (u32 row_set = thread; row_set < cells.black_row_sets; row_set += WARP) {
      const RowSet rows = read<RowSet>(launch.join.row_sets, row_set);
      for (u32 s = warp; s < cells.s_count; s += warps) black_counts(s, t)[row_set] = count_of(rows, view, s, cells.s_count);
    }
  }

  // Keeps the counts of two cells for the spot checks.
  __device__ __forceinline__ void report(u32 cell, u32 white, u32 black) const {
    Results& results = *launch.results;
    const u32 key = cell ^ launch.cells.checked_cell;
    if (key == 0) results.checked[0] = white, results.checked[1] = black;
    if (!white || !black) return;
    atomicMax(results.solved, u64(~key) << 32 | white);
    atomicMax(results.solved + 1, u64(~key) << 32 | black);
  }

  // Adds weight * White * Black to the subtotal, for all cells of one s.
  __device__ __forceinline__ void multiply(u32 view, u32 s) const {
    const Cells& cells = launch.cells;
    const Part& of_s = read<Part>(cells.ss, s);
    // A thread has under 2^16 of those cells, and each adds under 2^35 to either half.
    u64 low = 0, high = 0;
    for (u32 unit = thread; unit < cells.unit_count; unit += WARP) {
      const Part& of_unit = read<Part>(cells.units, unit);
      const RowSet rows = read<RowSet>(launch.join.row_sets, of_unit.row_sets[0]);
      const u32 black_row_set = of_unit.row_sets[1], ties = of_unit.ties | of_s.ties;
#pragma unroll 1
      for (u32 t = warp; t < cells.t_count; t += warps) {
        const u32 white = count_of(rows, view, t, cells.t_count), black = black_counts(s, t)[black_row_set];
        if (s == cells.checked_s) report(t * cells.unit_count + unit, white, black);
        const u64 product = u64(white) * black;
        if (!product) continue;
        const Part& of_t = read<Part>(cells.ts, t);
        const u32 times = ties | of_t.ties ? weight(of_unit, of_s, of_t) : cells.full_weight;
        low += u64(u32(product)) * times, high += (product >> 32) * times;
      }
    }
    // A batch has under 2^14 s, a block under 2^10 threads, and each adds under 2^33 to a digit.
    u64* digits = launch.results->subtotal;
    add_from_warp(digits, u32(low), thread);
    add_from_warp(digits + 1, (low >> 32) + u32(high), thread);
    add_from_warp(digits + 2, high >> 32, thread);
  }

  __device__ __forceinline__ void empty_table() {
    __syncthreads();
    for (u32 tally = threadIdx.x; tally < launch.join.tallies; tally += blockDim.x) lost -= table[tally], table[tally] = 0;
  }

  // Counts lanes until none is left or the time is up, and finishes each that it takes. `use` gets
  // each view, and the set that it serves.
  template <class Use>
  __device__ __forceinline__ void count_lanes(Use use) {
    if (threadIdx.x == 0) states[0] = 0, lists[0] = List{0, 1}, block.began = clock64();
    volatile u32& time_is_up = launch.results->time_is_up;
    for (;;) {
      if (threadIdx.x == 0) block.lane = time_is_up ? NONE : atomicAdd(&launch.results->next_lane, 1u);
      __syncthreads();
      if (block.lane >= launch.lane_count) break;
      const Lane& lane = read<Lane>(launch.join.lanes, block.lane * launch.lane_step);
      count_lane(lane.columns);
#pragma unroll 1
      for (u32 view = 0; view < MOST_VIEWS; view++)
        if (lane.serves[view] != NONE) use(view, lane.serves[view]);
      empty_table();
      // The others hear of it, since a block that had to wait for a multiprocessor began late.
      if (threadIdx.x == 0 && clock64() - block.began > launch.cycles) time_is_up = 1;
    }
    // A counter that wrapped has lost 2^32, which no other can make up for.
    add_from_warp(&launch.results->lost, lost, thread);
  }
};

// That leaves a thread 80 registers. Without the 1, ptxas can spill to fit a second block.
extern "C" __global__ void __launch_bounds__(768, 1) count_black(const __grid_constant__ Launch launch) {
  Search search(launch);
  search.count_lanes([&](u32 view, u32 t) { search.store_black(view, t); });
}

extern "C" __global__ void __launch_bounds__(768, 1) count_white(const __grid_constant__ Launch launch) {
  Search search(launch);
  search.count_lanes([&](u32 view, u32 s) { search.multiply(view, s); });
}
