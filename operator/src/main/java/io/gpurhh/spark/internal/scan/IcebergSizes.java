package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.spi.FixedRows;
import io.gpurhh.spark.internal.spi.Reasons;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Tells the optimizer's steps what Iceberg tables hold. It works without that library. */
public final class IcebergSizes {
  private static final String TABLE = "org.apache.iceberg.spark.source.SparkTable";

  private IcebergSizes() {}

  /** Gives {@link FixedRows} to each table that is read at one snapshot, and on the device. */
  public static void mark(LogicalPlan plan) {
    if (plan instanceof DataSourceV2Relation relation
        && relation.table().getClass().getName().equals(TABLE)
        && OptionalLibrary.isVisible(relation.table(), "Iceberg", new Reasons())) {
      IcebergSplits.fixedRows(relation.table()).ifPresent(rows -> FixedRows.mark(relation, rows));
    }
    Scala.list(plan.children()).forEach(IcebergSizes::mark);
  }
}
