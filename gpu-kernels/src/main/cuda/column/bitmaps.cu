// Operations on bitmaps of rows. The bits past the last row are arbitrary.
#include "common/kernel.cuh"

namespace gpurhh::kernels {

struct select_parameters {
  const u32* bitmap;
  i64 rows;
  u32* word_counts;  // Prefix sums by the time of `list_set_bits`.
  int* selected = {};
};

// A word's bits for the rows that exist.
__device__ __forceinline__ u32 bits_in_range(const select_parameters& p, i64 word) {
  const i64 rows_left = p.rows - 32 * word;
  return rows_left <= 0 ? 0 : p.bitmap[word] & (rows_left >= 32 ? ~0u : (1u << rows_left) - 1);
}

// One thread for each word.
GPURHH_KERNEL(count_set_bits, select_parameters) {
  for_each_row((p.rows + 31) / 32,
               [&](i64 word) { p.word_counts[word] = __popc(bits_in_range(p, word)); });
}

// One thread loads each word. Its warp then lists one word at a time, so that stores coalesce.
GPURHH_KERNEL(list_set_bits, select_parameters) {
  for_each_padded_row((p.rows + 31) / 32, [&](i64 word) {
    const u32 own_bits = bits_in_range(p, word);
    const u32 own_start = own_bits == 0 ? 0 : p.word_counts[word];
    for (u32 owners = __ballot_sync(all_lanes, own_bits != 0); owners != 0; owners &= owners - 1) {
      const int owner = __ffs(static_cast<int>(owners)) - 1;
      const u32 bits = __shfl_sync(all_lanes, own_bits, owner);
      int* const list = p.selected + __shfl_sync(all_lanes, own_start, owner);
      const int first_row = static_cast<int>(32 * (word - lane_index() + owner));
      for (int bit = lane_index(); bit < 32; bit += warp_lanes) {
        if (bits >> bit & 1) list[__popc(bits & ((1u << bit) - 1))] = first_row + bit;
      }
    }
  });
}

struct boolean_parameters {
  const u32* bitmap;
  i64 rows;
  u8* booleans;
};

GPURHH_KERNEL(bits_to_booleans, boolean_parameters) {
  for_each_row(p.rows, [&](i64 row) { p.booleans[row] = test_bit(p.bitmap, row); });
}

struct combine_parameters {
  const u32* left;
  const u32* right;
  i64 words;
  u32* result;
};

GPURHH_KERNEL(intersect_bitmaps, combine_parameters) {
  for_each_row(p.words, [&](i64 word) { p.result[word] = p.left[word] & p.right[word]; });
}

GPURHH_KERNEL(unite_bitmaps, combine_parameters) {
  for_each_row(p.words, [&](i64 word) { p.result[word] = p.left[word] | p.right[word]; });
}

GPURHH_KERNEL(subtract_bitmaps, combine_parameters) {
  for_each_row(p.words, [&](i64 word) { p.result[word] = p.left[word] & ~p.right[word]; });
}

}  // namespace gpurhh::kernels
