package io.gpurhh.spark.internal.expression;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Bitmaps;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.expression.PlainTests;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A condition compiled for the device. It holds no device memory, and serves one task at a time.
 */
public final class GpuPredicate implements Serializable {
  private static final long serialVersionUID = 1L;

  private final @Nullable PlainTests plain;

  /** For other conditions. Its one result is null unless the row passes. */
  private final @Nullable Evaluator evaluator;

  /**
   * Tests the conditions in order, until one is not true. They passed {@link Expressions#check},
   * and their subqueries have run.
   */
  public GpuPredicate(List<Expression> conditions, List<Attribute> input, HostMetrics metrics) {
    List<Expression> bound = conditions.stream().map(new Binder(input)::bind).toList();
    plain = PlainConditions.of(bound);
    evaluator = plain == null ? Evaluator.ofConditions(bound, input.size(), metrics) : null;
  }

  /**
   * A bitmap of the rows where it is true. It raises Spark's error for the first row that fails.
   */
  public Buffer evaluate(Device device, Batch input) {
    return RowFailure.unwrapping(() -> evaluateUpToFailure(device, input));
  }

  /** Whether it is true of every row, as far as that shows without reading any. */
  boolean passesAll(Batch input) {
    return plain != null && plain.passesAll(input);
  }

  /** Like {@link #evaluate}, but throws a {@link RowFailure}. */
  Buffer evaluateUpToFailure(Device device, Batch input) {
    if (plain != null) {
      return plain.run(device, input);
    }
    try (Batch result = Objects.requireNonNull(evaluator).evaluate(device, input)) {
      Buffer validity = result.column(0).validity();
      return validity == null
          ? device.allocateFilled(Bitmaps.bytesFor(input.rows()), -1)
          : validity.share();
    }
  }
}
