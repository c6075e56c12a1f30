package io.gpurhh.spark.internal.cache;

import io.gpurhh.spark.internal.spi.OperatorRule;
import io.gpurhh.spark.internal.spi.OperatorRule.Placement;
import io.gpurhh.spark.internal.spi.Reasons;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;

/** Puts our scan over Spark's scan of a cached table, or over the adaptive stage that holds it. */
public record CacheScanRule<P extends SparkPlan>(Class<P> type) implements OperatorRule<P> {
  public static final List<OperatorRule<?>> ALL =
      List.of(
          new CacheScanRule<>(InMemoryTableScanExec.class),
          new CacheScanRule<>(TableCacheQueryStageExec.class));

  @Override
  public Placement placement(P node) {
    return Placement.ALWAYS;
  }

  @Override
  public void check(P node, Reasons reasons) {
    SparkPlan inner = node instanceof TableCacheQueryStageExec stage ? stage.plan() : node;
    if (inner instanceof InMemoryTableScanExec scan) {
      checkFormat(scan.relation(), reasons);
    } else {
      reasons.add("another extension reads the cache");
    }
    // EXPLAIN looks through a stage.
    reasons.recordOn(inner);
  }

  private static void checkFormat(InMemoryRelation table, Reasons reasons) {
    Object serializer = table.cacheBuilder().serializer();
    if (!(serializer instanceof CacheSerializer ours)) {
      reasons.add("the cache is in the format of " + serializer.getClass().getSimpleName());
    } else if (!ours.makesStripes(table.output())) {
      reasons.requireSupported(table.output());
      if (reasons.isEmpty()) {
        reasons.add("no executor had a GPU when the application first cached a table");
      }
    }
  }

  @Override
  public SparkPlan replace(P node) {
    return new GpuCacheScanExec(false, node);
  }
}
