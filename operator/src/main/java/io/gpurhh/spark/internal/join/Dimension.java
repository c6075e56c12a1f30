package io.gpurhh.spark.internal.join;

import io.gpurhh.spark.internal.compat.Members;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.spi.Plans;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.v2.V2ScanRelationPushDown;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * A filtered {@linkplain Tables table}, and the column of it that other rows must match. Adaptive
 * execution tells logical nodes apart by identity, so each use gets a copy of the table's.
 *
 * @param smallBytes the size up to which Spark broadcasts a table
 */
record Dimension(LogicalPlan rows, Attribute key, long smallBytes) {
  /** Of a table that is more than this many times too large to broadcast, too many keys remain. */
  private static final int MOST_FOR_BLOOM = 32;

  /** A Bloom filter takes two stages to make, which only a shuffle this much larger repays. */
  private static final int LEAST_SHUFFLED = 100;

  /** Three bits for a key, in 2 MiB. With a million keys, one other in 200 passes. */
  private static final long BLOOM_KEYS = 4_000_000;

  private static final long BLOOM_BITS = 1 << 24;

  /** Whether rows could be narrowed by it. */
  static boolean suits(LogicalPlan rows, long smallBytes, boolean allowsBloom) {
    return Tables.isTable(rows)
        && !Tables.conditions(rows).allMatch(IsNotNull.class::isInstance)
        && Tables.bytes(rows) <= (double) (allowsBloom ? MOST_FOR_BLOOM : 1) * smallBytes;
  }

  boolean isBroadcast() {
    return Tables.bytes(rows) <= smallBytes;
  }

  /** Another table without most of the rows whose column has no match, if that would pay. */
  LogicalPlan narrow(LogicalPlan table, Attribute column) {
    Expression hash = hashOf(column);
    boolean pays =
        isBroadcast()
            || (Tables.bytes(table) >= (double) LEAST_SHUFFLED * smallBytes
                && Tables.conditions(table)
                    .noneMatch(
                        each ->
                            each instanceof BloomFilterMightContain test
                                && test.right().semanticEquals(hash)));
    if (!pays || !Tables.isHarmless(table) || !Tables.isHarmless(rows)) {
      return table;
    }
    return isBroadcast()
        ? new Join(
            table,
            rows.clone(),
            LeftSemi$.MODULE$,
            Option.apply(new EqualTo(column, key)),
            JoinHint.NONE())
        : new Filter(new BloomFilterMightContain(bloomFilter(), hash), table);
  }

  private Expression bloomFilter() {
    Expression filter =
        new BloomFilterAggregate(
                hashOf(key),
                new Literal(BLOOM_KEYS, DataTypes.LongType),
                new Literal(BLOOM_BITS, DataTypes.LongType))
            .toAggregateExpression();
    // The optimizer has finished with subqueries, so this one must be given its scan here.
    LogicalPlan keys =
        V2ScanRelationPushDown.apply(new Project(Scala.seq(List.of(key)), rows.clone()));
    return Members.create(
        ScalarSubquery.class,
        Members.create(
            Aggregate.class,
            Scala.seq(List.of()),
            Scala.seq(List.of(Plans.alias(filter, "bloomFilter"))),
            keys));
  }

  private static Expression hashOf(Attribute column) {
    return new XxHash64(Scala.seq(List.of(column)));
  }
}
