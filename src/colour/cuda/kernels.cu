// The colour join on a GPU: the dense kernel of ../join.rs, with a 32-bit word for a lane.
//
// After a change, run scripts/ptx to rebuild kernels.ptx. tests/cuda/driver.cpp compiles this
// file for the host.

typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

constexpr u32 WARP = 32;
constexpr u32 WHOLE_WARP = ~0u;
// Padding: a word that every queen attacks.
constexpr u64 DEAD = ~0ull;

// Mirrored by `Shape` in launch.rs.
struct Shape {
  u32 n, width, column_parity;
  u32 lookups, tail_rows; // the entries of a query, and the board rows that its queens may be on
  u32 lanes, rows;        // the histogram's size; its lanes are padded to whole warps
  u32 units, leaves;      // a unit has `leaves` + 1 starts
  u32 stack;              // the blocks that fit in shared memory
};

// Mirrored by `Prefix` in launch.rs.
struct Prefix {
  u64 diagonals, leaf;
};

// Mirrored by `List` in launch.rs: where a unit's queries start, and the squares at the start of
// their pair's two rows.
struct List {
  u64 start;
  u32 pair_squares[2];
};

__device__ u32 padded(u32 lanes) { return (lanes + WARP - 1) / WARP * WARP; }

// Streams one lane of the index through the sieve of a prefix, with one warp.
struct Sieve {
  const u64 *next, *end;
  u64 taken;
  u64* waiting;  // room for two warps' worth
  u32 count;

  // Gives each thread one of the next 32 survivors, or DEAD.
  __device__ u64 take(u32 thread) {
    for (; count < WARP && next < end; next += WARP) {
      const bool inside = next + thread < end;
      const u64 word = inside ? next[thread] : DEAD;
      const bool survives = inside && !(word & taken);
      const u32 survivors = __ballot_sync(WHOLE_WARP, survives);
      if (survives) waiting[count + __popc(survivors & ((1u << thread) - 1))] = word;
      count += __popc(survivors);
    }
    __syncwarp();
    const u64 word = thread < count ? waiting[thread] : DEAD;
    if (WARP + thread < count) waiting[thread] = waiting[WARP + thread];
    count = count > WARP ? count - WARP : 0;
    __syncwarp();
    return word;
  }
};

// Adds the survivors of some queries to one lane's counters. `table` starts at that lane.
template <int LOOKUPS>
__device__ void scan(const u64* query, const u64* end, List list, const u32* table, u32 blocks,
                     const Shape& shape, u32* counters, u64* overflows) {
  const u32 block_words = shape.width * ((shape.n + 1) / 2) * WARP;
  u32 found = 0;
  for (; query < end; query++) {
    // See `Query` in ../queries.rs.
    const u64 entries = *query;
    const u32 row = entries >> 48;
    // The queries ascend by rank, so all that follow are past p's limit too.
    if (row >= shape.rows) break;
    for (u32 block = 0; block < blocks; block++) {
      const auto spared = [&](u32 square) { return table[block * block_words + square * WARP]; };
      u32 alive = spared(list.pair_squares[0] + (entries >> 4 & 15)) & spared(list.pair_squares[1] + (entries & 15));
#pragma unroll
      for (int lookup = 1; lookup < LOOKUPS; lookup++) alive &= spared(entries >> 8 * lookup & 255);
      found += __popc(alive);
    }
    // A leaf has at most 6! queries of one rank, so `found` cannot wrap. A counter could.
    if (found && (query + 1 == end || query[1] >> 48 != row)) {
      if (atomicAdd(counters + u64(row) * padded(shape.lanes), found) + found < found) atomicAdd(overflows, 1ull);
      found = 0;
    }
  }
}

// A block of 32 warps joins one prefix (x) with one window of 32 lanes (y), for all units.
extern "C" __global__ __launch_bounds__(WARP* WARP) void join(Shape shape, const Prefix* prefixes, const u64* words,
                                                              const u32* lane_starts, const u64* queries,
                                                              const List* lists, const u32* leaf_starts,
                                                              u32* histograms, u64* overflows) {
  extern __shared__ u64 shared[];
  const u32 warp = threadIdx.x / WARP, thread = threadIdx.x % WARP;
  const u32 squares = shape.width * ((shape.n + 1) / 2);
  u32* slices = (u32*)(shared + 2 * WARP * WARP);  // [diagonal][lane]
  u32* tables = slices + 64 * WARP;                // [block][square][lane]

  const Prefix prefix = prefixes[blockIdx.x];
  const u32 first_lane = blockIdx.y * WARP, own_lane = min(first_lane + warp, shape.lanes);
  Sieve sieve = {words + lane_starts[own_lane], words + lane_starts[min(own_lane + 1, shape.lanes)],
                 prefix.diagonals, shared + 2 * WARP * warp, 0};

  for (bool more = true; more;) {
    u32 blocks = 0;
    for (; blocks < shape.stack; blocks++) {
      const u64 word = sieve.take(thread);
      // This barrier also lets every warp finish with the slices and the tables.
      more = __syncthreads_or(word != DEAD);
      if (!more) break;
      for (u32 diagonal = 0; diagonal < 2 * shape.n; diagonal++) {
        const u32 slice = __ballot_sync(WHOLE_WARP, word >> diagonal & 1);
        if (thread == 0) slices[diagonal * WARP + warp] = slice;
      }
      __syncthreads();
      // Warp r fills the table for board row r.
      if (shape.tail_rows >> warp & 1) {
        const u32* rising = slices + (warp + shape.column_parity) / 2 * WARP + thread;
        const u32* falling = slices + (shape.n + (shape.column_parity + shape.n - warp) / 2) * WARP + thread;
        u32* table = tables + (blocks * squares + warp / 2 * shape.width) * WARP + thread;
        for (u32 at = 0; at < shape.width * WARP; at += WARP) table[at] = ~(rising[at] | falling[at]);
      }
    }
    __syncthreads();

    for (u32 unit = 0; blocks && unit < shape.units; unit++) {
      const u32* starts = leaf_starts + u64(unit) * (shape.leaves + 1) + prefix.leaf;
      const u64* first = queries + lists[unit].start + starts[0];
      const u64 count = starts[1] - starts[0];
      const u64 *from = first + count * warp / WARP, *to = first + count * (warp + 1) / WARP;
      u32* counters = histograms + u64(unit) * shape.rows * padded(shape.lanes) + first_lane + thread;
      switch (shape.lookups) {
        case 1: scan<1>(from, to, lists[unit], tables + thread, blocks, shape, counters, overflows); break;
        case 2: scan<2>(from, to, lists[unit], tables + thread, blocks, shape, counters, overflows); break;
        case 3: scan<3>(from, to, lists[unit], tables + thread, blocks, shape, counters, overflows); break;
        case 4: scan<4>(from, to, lists[unit], tables + thread, blocks, shape, counters, overflows); break;
        case 5: scan<5>(from, to, lists[unit], tables + thread, blocks, shape, counters, overflows); break;
      }
    }
  }
}

// Mirrored by `Images` in ../orbit.rs.
struct Images {
  u64 of[8];
};

// The size of a cell's orbit if the cell is its greatest, and otherwise 0.
__device__ u32 weight(const Images& unit, const Images& s, const Images& t) {
  const u64 cell = unit.of[0] | s.of[0] | t.of[0];
  u32 fixing = 1;
  for (int symmetry = 1; symmetry < 8; symmetry++) {
    const u64 image = unit.of[symmetry] | s.of[symmetry] | t.of[symmetry];
    if (image > cell) return 0;
    fixing += image == cell;
  }
  return 8 / fixing;
}

// A warp sums weight × White × Black over one t (x) of one unit (y). A unit's two sums take the
// low and the high halves of the products: under 2^28 cells of 35 bits cannot wrap 64.
extern "C" __global__ void multiply(u32 s_limit, u32 t_limit, const u32* white, const u32* black, const u16* s_ranks,
                                    const u16* t_lanes, const Images* units, const Images* s_images,
                                    const Images* t_images, u64* sums) {
  const u32 t = blockIdx.x, unit = blockIdx.y;
  white += (u64(unit) * t_limit + t) * padded(s_limit);
  black += u64(unit) * s_limit * padded(t_limit) + t_lanes[t];
  u64 low = 0, high = 0;
  for (u32 lane = threadIdx.x; lane < s_limit; lane += WARP) {
    if (!white[lane]) continue;
    const u32 s = s_ranks[lane];
    const u64 product = u64(white[lane]) * black[u64(s) * padded(t_limit)];
    const u64 cell_weight = weight(units[unit], s_images[s], t_images[t]);
    low += cell_weight * u32(product);
    high += cell_weight * (product >> 32);
  }
  for (u32 step = WARP / 2; step; step /= 2) {
    low += __shfl_xor_sync(WHOLE_WARP, low, step);
    high += __shfl_xor_sync(WHOLE_WARP, high, step);
  }
  if (threadIdx.x == 0) {
    atomicAdd(sums + 2 * unit, low);
    atomicAdd(sums + 2 * unit + 1, high);
  }
}
