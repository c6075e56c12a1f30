package io.gpurhh.spark.internal.planner;

import io.gpurhh.spark.internal.expression.Expressions;
import io.gpurhh.spark.internal.spi.MergesPartitions;
import io.gpurhh.spark.internal.spi.OnDevice;
import io.gpurhh.spark.internal.spi.PlanPass;
import io.gpurhh.spark.internal.spi.Plans;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Gives a scan fewer, larger tasks where its rows only reach a partial aggregate or the shuffle of
 * a join or a window, so that no query can tell. Spark sizes tasks for a CPU; on the device each
 * one's fixed costs weigh more, and each sends its own copy of every group to the shuffle.
 */
final class PartitionMerging implements PlanPass {
  /** Marks the scans that may merge, unless the user has chosen how files are divided. */
  @Override
  public SparkPlan apply(SparkPlan plan, SQLConf conf) {
    boolean chosen =
        Stream.of(
                SQLConf.FILES_MAX_PARTITION_BYTES(),
                SQLConf.FILES_MIN_PARTITION_NUM(),
                SQLConf.FILES_MAX_PARTITION_NUM(),
                SQLConf.LEAF_NODE_DEFAULT_PARALLELISM())
            .anyMatch(setting -> conf.contains(setting.key()));
    return chosen ? plan : visit(plan, false);
  }

  private static SparkPlan visit(SparkPlan node, boolean unobserved) {
    if (node instanceof MergesPartitions scan) {
      return unobserved ? Plans.standingFor(node, scan.mergingPartitions()) : node;
    }
    boolean below =
        (node instanceof OnDevice ours && ours.ignoresPartitioning())
            || (unobserved && Plans.goesRowByRow(node) && !worksOnHost(node));
    return Plans.mapChildren(node, (index, child) -> visit(child, below));
  }

  /** Such work needs Spark's smaller tasks, to keep all cores busy to the end. */
  private static boolean worksOnHost(SparkPlan node) {
    return !((OnDevice) node).evaluated().forall(Expressions::isOnDevice);
  }
}
