package io.gpurhh.spark.internal.aggregate.function;

import io.gpurhh.internal.aggregate.Accumulator.Operation;
import io.gpurhh.internal.aggregate.Result;
import io.gpurhh.spark.internal.expression.functions.RuntimeFilters;
import io.gpurhh.spark.internal.spi.Reasons;
import java.io.OutputStream;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;

/** Builds Spark's Bloom filter, bit for bit. */
final class BloomFilterRule implements FunctionRule {
  private static final int HEADER_BYTES = 4 * Integer.BYTES;

  @Override
  public Manual manual() {
    return new Manual("A join's runtime filter, df.stat.bloomFilter", "integers", "");
  }

  @Override
  public boolean covers(AggregateFunction function) {
    return function instanceof BloomFilterAggregate;
  }

  @Override
  public void check(AggregateFunction function, Reasons reasons) {
    DataType type = function.children().head().dataType();
    if (!(type instanceof IntegralType)) {
      reasons.add("a Bloom filter of " + type.sql() + " is unsupported");
    }
  }

  @Override
  public FunctionResult plan(AggregateFunction function, FunctionState state) {
    BloomFilterAggregate filter = (BloomFilterAggregate) function;
    List<Long> shape = RuntimeFilters.shapeOf(headerOf(filter));
    Expression item = new Cast(filter.child(), DataTypes.LongType, Option.empty());
    return FunctionResult.of(
        new Result.BloomFilter(
            state.of(Operation.BLOOM_FILTER, List.of(item), List.of(item), shape), shape),
        function);
  }

  /** How an empty filter starts. Writing out all its bits would take milliseconds of planning. */
  private static ByteBuffer headerOf(BloomFilterAggregate filter) {
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    OutputStream untilFull =
        new OutputStream() {
          @Override
          public void write(int next) {
            header.put((byte) next);
          }
        };
    try {
      Failable.run(() -> filter.createAggregationBuffer().writeTo(untilFull));
    } catch (BufferOverflowException full) {
      // The rest is bits.
    }
    return header.flip();
  }
}
