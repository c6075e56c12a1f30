package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.spi.OperatorRule;
import io.gpurhh.spark.internal.spi.OperatorRule.Placement;
import io.gpurhh.spark.internal.spi.Reasons;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** Replaces scans of Iceberg tables. */
public final class IcebergScanRule implements OperatorRule<BatchScanExec> {
  private static final Set<String> SCANS =
      Stream.of("SparkBatchQueryScan", "SparkCopyOnWriteScan", "SparkIncrementalAppendScan")
          .map("org.apache.iceberg.spark.source."::concat)
          .collect(Collectors.toUnmodifiableSet());

  @Override
  public Class<BatchScanExec> type() {
    return BatchScanExec.class;
  }

  @Override
  public Placement placement(BatchScanExec node) {
    return Placement.ALWAYS;
  }

  @Override
  public void check(BatchScanExec node, Reasons reasons) {
    Scan scan = OncePlannedScan.original(node.scan());
    if (!SCANS.contains(scan.getClass().getName())) {
      reasons.add(
          "of such sources only Iceberg tables are decoded, not "
              + scan.getClass().getSimpleName());
    } else if (OptionalLibrary.isVisible(scan, "Iceberg", reasons)) {
      reasons.requireSupported(((SparkPlan) node).output());
      IcebergSplits.check(node, reasons);
    }
  }

  @Override
  public SparkPlan replace(BatchScanExec node) {
    return GpuIcebergScanExec.of(node, false);
  }
}
