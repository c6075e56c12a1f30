// The decoder's first step: finds the pages of each chunk, and adds up the memory that they need.
#include "parquet/snappy.cuh"
#include "parquet/stored_page.cuh"

namespace gpurhh::kernels {

// A leaf's chunks have consecutive slots, so one search finds the page of any of its entries.
struct slotted_chunk {
  column_chunk stored;
  leaf_format format;
  i64 first_entry;
  i64 first_slot;
  i64 slots;
};

struct list_pages_parameters {
  const u8* base;
  const slotted_chunk* chunks;
  i64 chunk_count;
  stored_page* pages;
  int* first_entries;  // For each slot. One without entries has the next one's.
  u64* faults;
  u64* scratch_bytes;
  u64* fragments;
  i64* page_counts;  // For each chunk. One may pass its slots.
};

__device__ inline bool suits(int encoding, physical_type type) {
  switch (encoding) {
    case page_encoding::plain:
      return true;
    case page_encoding::rle_dictionary:
      return type != physical_type::boolean;
    case page_encoding::rle:
      return type == physical_type::boolean;
    case page_encoding::delta_binary_packed:
      return type == physical_type::int32 || type == physical_type::int64;
    case page_encoding::delta_length_byte_array:
      return type == physical_type::byte_array;
    default:
      return false;
  }
}

// Steps over the preamble. A body that is one literal, as most that do not shrink are, stays put.
__device__ inline bool open_snappy(stored_page& page) {
  byte_cursor in{page.body, page.body_bytes};
  if (in.take_count() != page.expanded_bytes) return false;
  page.body += in.at;
  page.body_bytes -= in.at;
  const snappy_element first = snappy_element_at(page.body, page.body_bytes);
  if (first.is_literal && first.consumed == page.body_bytes &&
      first.produced == page.expanded_bytes) {
    page.body += page.body_bytes - page.expanded_bytes;
    page.body_bytes = page.expanded_bytes;
    page.codec = page_codec::uncompressed;
  }
  return true;
}

// Fills in what a header says, which `values_of` has passed.
__device__ inline bool describe(stored_page& page, const page_header& header, const u8* start) {
  const int* inner = header.inner.of;
  const int type = header.outer.of[1];
  page.kind = type == page_type::dictionary ? dictionary_page
              : type == page_type::data     ? version_1_page
                                            : version_2_page;
  page.entries = inner[1];
  page.encoding = page.kind == dictionary_page  ? int{page_encoding::plain}
                  : page.kind == version_1_page ? inner[2]
                                                : inner[4];
  if (page.encoding == page_encoding::plain_dictionary) {
    page.encoding = page_encoding::rle_dictionary;
  }
  if (page.kind == version_2_page) {
    page.definition_bytes = inner[5];
    page.repetition_bytes = inner[6];
  }
  const int level_bytes = page.repetition_bytes + page.definition_bytes;
  page.levels = start;
  page.body = start + level_bytes;
  page.body_bytes = header.outer.of[3] - level_bytes;
  page.expanded_bytes = header.outer.of[2] - level_bytes;
  page.has_crc = header.has_crc;
  page.crc = static_cast<u32>(header.outer.of[4]);
  if ((page.kind == version_2_page && !header.is_compressed) || page.body_bytes == 0) {
    page.codec = page_codec::uncompressed;
  }
  if (max(header.outer.of[2], header.outer.of[3]) > most_page_bytes) return false;
  if (page.codec == page_codec::snappy && !open_snappy(page)) return false;
  const int needed = page.kind == dictionary_page ? page_encoding::rle_dictionary : page.encoding;
  return suits(needed, page.format.type) &&
         (page.codec != page_codec::uncompressed || page.body_bytes == page.expanded_bytes);
}

// Notes where each page's header is, as its `levels`. It gives the number of pages, or a negative
// one if a header is wrong.
__device__ inline i64 find_headers(const list_pages_parameters& p, const slotted_chunk& chunk) {
  thrift_reader in{p.base + chunk.stored.offset, 0, chunk.stored.bytes};
  i64 count = 0;
  i64 entries = 0;
  i64 expanded_bytes = 0;
  bool has_dictionary = false;
  for (; entries < chunk.stored.values; ++count) {
    const u8* start = in.bytes + in.position;
    page_header header;
    if (!in.read(header)) return -1;
    const int added = values_of(header, chunk.stored, count == 0, has_dictionary);
    if (added < 0 || header.outer.of[3] > in.end - in.position) return -1;
    if (!has_rle_levels(header, chunk.stored)) report_fault(p.faults, page_fault::level_encoding);
    if (count < chunk.slots) {
      p.pages[chunk.first_slot + count].levels = start;
      p.first_entries[chunk.first_slot + count] = static_cast<int>(chunk.first_entry + entries);
    }
    entries += added;
    expanded_bytes += header.outer.of[2];
    in.position += header.outer.of[3];
  }
  // The task's memory was planned by the footer's size.
  const bool fits = expanded_bytes <= max(chunk.stored.uncompressed_bytes, chunk.stored.bytes);
  return entries == chunk.stored.values && fits ? count : -1;
}

// Reads a header that `find_headers` has passed again, and fills the page's slot.
__device__ inline bool fill_slot(const list_pages_parameters& p, const slotted_chunk& chunk,
                                 i64 slot) {
  const u8* bytes = p.base + chunk.stored.offset;
  thrift_reader in{bytes, p.pages[slot].levels - bytes, chunk.stored.bytes};
  page_header header;
  stored_page page{};
  page.format = chunk.format;
  page.codec = chunk.stored.codec;
  page.dictionary_slot = static_cast<int>(chunk.first_slot);
  page.starts_chunk = p.first_entries[slot] == chunk.first_entry;
  if (!in.read(header) || !describe(page, header, bytes + in.position)) return false;
  page.scratch_offset = atomicAdd(p.scratch_bytes, static_cast<u64>(scratch_layout(page).end));
  page.first_fragment =
      static_cast<int>(atomicAdd(p.fragments, static_cast<u64>(page.fragments())));
  p.pages[slot] = page;
  return true;
}

// One warp takes one chunk. Each header says where the next is, so one lane finds them, and does
// no more than that takes. Then each lane takes a page.
GPURHH_KERNEL(list_pages, list_pages_parameters) {
  for_each_by_warp(p.chunk_count, [&](i64 index) {
    const slotted_chunk& chunk = p.chunks[index];
    const i64 count = __shfl_sync(all_lanes, lane_index() == 0 ? find_headers(p, chunk) : 0, 0);
    __syncwarp();
    bool is_sound = count >= 0;
    for (i64 page = lane_index(); is_sound && page < chunk.slots; page += warp_lanes) {
      const i64 slot = chunk.first_slot + page;
      if (page < count) {
        is_sound = fill_slot(p, chunk, slot);
      } else {
        p.pages[slot] = {};
        p.first_entries[slot] = static_cast<int>(chunk.first_entry + chunk.stored.values);
      }
    }
    is_sound = __all_sync(all_lanes, is_sound);
    if (lane_index() != 0) return;
    p.page_counts[index] = is_sound ? count : -1;
    if (!is_sound) report_fault(p.faults, page_fault::header);
  });
}

struct skip_pages_parameters {
  stored_page* pages;
  const int* first_entries;
  i64 slots;
  const int* wanted;  // Entries, ascending.
  i64 wanted_count;
  listed_page* skipped;
  u64* skipped_count;
};

// Spark would fail on a damaged page even if no row of it is wanted. So a page is skipped only if
// its checksum can stand in for decompressing it. One thread takes one page.
GPURHH_KERNEL(skip_pages, skip_pages_parameters) {
  for_each_row(p.slots, [&](i64 slot) {
    stored_page& page = p.pages[slot];
    if (!page.has_crc || page.kind == dictionary_page || page.codec == page_codec::uncompressed)
      return;
    const i64 first = p.first_entries[slot];
    const i64 last = first + page.entries - 1;
    if (p.wanted_count > 0 && p.wanted[0] <= last &&
        p.wanted[last_start_at_most(p.wanted, p.wanted_count, last)] >= first) {
      return;
    }
    page.is_skipped = true;
    const int bytes = static_cast<int>(page.body - page.levels) + page.body_bytes;
    p.skipped[atomicAdd(p.skipped_count, 1ull)] = {
        page.levels, bytes, 0, 0, page_codec::uncompressed, page.crc, true};
  });
}

}  // namespace gpurhh::kernels
