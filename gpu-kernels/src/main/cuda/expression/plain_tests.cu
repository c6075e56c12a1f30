// Compares columns with constants or with each other. Most filters do no more, and the interpreter
// would spend several instructions on each comparison.
#include "common/column.cuh"

namespace gpurhh::kernels::expression {

// A row passes if neither column is null, and its value stands to some candidate in one of the
// orders. Without candidates it need only have a value.
struct plain_test {
  column_view column;
  column_view other;  // The only candidate, if there are no constants.
  i64 orders;         // A mask: 1 for less, 2 for equal, 4 for greater.
  i64 candidates;
  // Where the constants start, in words. Bytes have their first word in the low half of one, and
  // their length in the high half.
  i64 constants_at;
};

struct plain_test_parameters {
  const plain_test* tests;
  i64 count;
  const i64* constants;
  i64 rows;
  u32* passing;
};

__device__ __forceinline__ int order_of(bytes_ref left, bytes_ref right, i64 orders) {
  const bool is_equality = orders == 2 || orders == 5;
  return is_equality ? !equal_bytes(left, right) : compare_bytes(left, right);
}

__device__ __forceinline__ bool passes(const plain_test& test, const i64* constants, i64 row) {
  if (!test.column.is_valid(row) || !test.other.is_valid(row)) return false;
  const bool has_constants = test.constants_at >= 0;
  bool holds = test.candidates == 0;
  for (i64 i = 0; i < test.candidates; ++i) {
    const i64 constant = has_constants ? constants[test.constants_at + i] : 0;
    int side;
    if (test.column.type == column_type::bytes) {
      const bytes_ref stored{reinterpret_cast<const u8*>(constants + static_cast<u32>(constant)),
                             static_cast<int>(constant >> 32)};
      side = order_of(test.column.bytes_at(row), has_constants ? stored : test.other.bytes_at(row),
                      test.orders);
    } else {
      const i64 left = test.column.word_at(row);
      const i64 right = has_constants ? constant : test.other.word_at(row);
      side = (left > right) - (left < right);
    }
    holds |= (test.orders & (side < 0 ? 1 : side == 0 ? 2 : 4)) != 0;
  }
  return holds;
}

GPURHH_KERNEL(run_plain_tests, plain_test_parameters) {
  for_each_padded_row(p.rows, [&](i64 row) {
    bool passing = row < p.rows;
    for (i64 i = 0; passing && i < p.count; ++i) passing = passes(p.tests[i], p.constants, row);
    store_bit(p.passing, row, passing);
  });
}

}  // namespace gpurhh::kernels::expression
