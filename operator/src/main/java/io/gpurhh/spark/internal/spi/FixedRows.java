package io.gpurhh.spark.internal.spi;

import io.gpurhh.spark.internal.compat.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;

/**
 * The number of rows of a source that gives the same ones each time that it is read. Spark has no
 * estimate for a version 2 source until it has pushed filters into it.
 */
public final class FixedRows {
  private static final TreeNodeTag<Long> TAG = new TreeNodeTag<>("gpurhh.fixedRows");

  private FixedRows() {}

  public static void mark(LogicalPlan source, long rows) {
    source.setTagValue(TAG, rows);
  }

  public static Optional<Long> of(LogicalPlan source) {
    return Optional.ofNullable(Scala.orNull(source.getTagValue(TAG)));
  }
}
