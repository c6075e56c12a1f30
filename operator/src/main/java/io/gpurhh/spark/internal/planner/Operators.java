package io.gpurhh.spark.internal.planner;

import io.gpurhh.spark.internal.aggregate.AggregatePlanning;
import io.gpurhh.spark.internal.cache.CacheScanRule;
import io.gpurhh.spark.internal.expression.ExpandOrder;
import io.gpurhh.spark.internal.expression.GpuExpandExec;
import io.gpurhh.spark.internal.expression.GpuFilterExec;
import io.gpurhh.spark.internal.expression.GpuProjectExec;
import io.gpurhh.spark.internal.expression.LateProjections;
import io.gpurhh.spark.internal.generate.GenerateRule;
import io.gpurhh.spark.internal.join.JoinPasses;
import io.gpurhh.spark.internal.join.JoinRule;
import io.gpurhh.spark.internal.rows.GpuCoalesceExec;
import io.gpurhh.spark.internal.rows.GpuLimitExec;
import io.gpurhh.spark.internal.rows.GpuSampleExec;
import io.gpurhh.spark.internal.rows.GpuTopNExec;
import io.gpurhh.spark.internal.rows.GpuUnionExec;
import io.gpurhh.spark.internal.scan.IcebergScanRule;
import io.gpurhh.spark.internal.scan.ParquetScanRule;
import io.gpurhh.spark.internal.shuffle.ShuffleRule;
import io.gpurhh.spark.internal.sort.GpuSortExec;
import io.gpurhh.spark.internal.spi.OperatorRule;
import io.gpurhh.spark.internal.spi.PlanPass;
import io.gpurhh.spark.internal.spi.Reasons;
import io.gpurhh.spark.internal.window.WindowGroupLimitRule;
import io.gpurhh.spark.internal.window.WindowRule;
import io.gpurhh.spark.internal.write.WriteRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;

/** The registry of operators. A new one adds its rule here, and nothing else to the planner. */
final class Operators {
  static final List<OperatorRule<?>> RULES = rules();

  /** The steps that replace operators in a stage, in order. {@link Replacement} runs the rules. */
  static final List<PlanPass> PASSES =
      List.of(
          new CopyCosts(),
          new AggregatePlanning(),
          new LateProjections(),
          new LimitedHostWork(),
          new Replacement(RULES),
          new JoinPasses(),
          new ExpandOrder(),
          new PartitionMerging());

  private Operators() {}

  private static List<OperatorRule<?>> rules() {
    List<OperatorRule<?>> rules = new ArrayList<>();
    rules.add(new ParquetScanRule());
    rules.add(new IcebergScanRule());
    rules.addAll(CacheScanRule.ALL);
    rules.add(GpuFilterExec.RULE);
    rules.add(GpuProjectExec.RULE);
    rules.add(GpuExpandExec.RULE);
    rules.add(new GenerateRule());
    rules.add(new ShuffleRule());
    rules.add(GpuSortExec.RULE);
    rules.add(GpuTopNExec.RULE);
    rules.addAll(GpuLimitExec.RULES);
    rules.add(GpuSampleExec.RULE);
    rules.add(GpuUnionExec.RULE);
    rules.add(GpuCoalesceExec.RULE);
    rules.add(new WindowRule());
    rules.add(new WindowGroupLimitRule());
    rules.addAll(JoinRule.ALL);
    rules.add(new WriteRule());
    return List.copyOf(rules);
  }

  /** When the node would be replaced; nothing if no rule accepts it. */
  static Optional<OperatorRule.Placement> placementOf(SparkPlan node) {
    return RULES.stream()
        .filter(rule -> rule.type().isInstance(node))
        .findFirst()
        .flatMap(rule -> placementBy(rule, node));
  }

  private static <P extends SparkPlan> Optional<OperatorRule.Placement> placementBy(
      OperatorRule<P> rule, SparkPlan node) {
    Reasons reasons = new Reasons();
    rule.check(rule.type().cast(node), reasons);
    return reasons.isEmpty()
        ? Optional.of(rule.placement(rule.type().cast(node)))
        : Optional.empty();
  }

  /** Whether any pass replaces nodes of this sort. */
  static boolean mayReplace(SparkPlan node) {
    return PASSES.stream().anyMatch(pass -> pass.whyLeft(node, false).isPresent());
  }

  /** Why a node that the planner has seen is still Spark's. There is always a reason. */
  static List<String> reasonsFor(SparkPlan node, boolean readsDevice) {
    Optional<String> usual =
        PASSES.stream().flatMap(pass -> pass.whyLeft(node, readsDevice).stream()).findFirst();
    if (usual.isEmpty()) {
      return List.of("the plugin has no such operator");
    }
    return Reasons.recordedOn(node).orElse(List.of(usual.get()));
  }
}
