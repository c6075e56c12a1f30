package io.gpurhh.spark.internal.join;

import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.spi.FixedRows;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.statsEstimation.EstimationUtils;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Questions about logical plans. A <i>table</i> only filters and projects what it reads. */
final class Tables {
  private Tables() {}

  /** Whether it is a table whose source can be read twice alike. */
  static boolean isTable(LogicalPlan node) {
    if (node instanceof Project || node instanceof Filter) {
      return isTable(node.children().head());
    }
    return node instanceof InMemoryRelation
        || FixedRows.of(node).isPresent()
        || (node instanceof LogicalRelation table
            && table.relation() instanceof HadoopFsRelation files
            && files.fileFormat() instanceof ParquetFileFormat);
  }

  /** The parts of all of a table's filters. */
  static Stream<Expression> conditions(LogicalPlan table) {
    Stream<Expression> own =
        table instanceof Filter filter ? conjuncts(filter.condition()) : Stream.empty();
    return Stream.concat(own, Scala.list(table.children()).stream().flatMap(Tables::conditions));
  }

  static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof And both
        ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
        : Stream.of(condition);
  }

  /**
   * Spark's estimate, or the most that it will be: a source that is yet to be given its filters
   * must not be asked for one.
   */
  static double bytes(LogicalPlan node) {
    if (!node.exists(DataSourceV2Relation.class::isInstance)) {
      return node.stats().sizeInBytes().doubleValue();
    } else if (!isTable(node)) {
      return Double.POSITIVE_INFINITY;
    }
    return FixedRows.of(node.collectLeaves().head()).orElseThrow()
        * EstimationUtils.getSizePerRow(node.output(), EstimationUtils.getSizePerRow$default$2())
            .doubleValue();
  }

  /** Whether nothing in a table could show how many rows it was given. */
  static boolean isHarmless(LogicalPlan table) {
    return !table.exists(node -> !hasHarmlessExpressions(node));
  }

  /** Likewise for one operator. */
  static boolean hasHarmlessExpressions(LogicalPlan node) {
    return node.children().isEmpty()
        || Scala.list(node.expressions()).stream()
            .flatMap(Tables::conjuncts)
            .map(each -> each instanceof BloomFilterMightContain test ? test.right() : each)
            .allMatch(
                each ->
                    !each.exists(PlanExpression.class::isInstance) && ScannedKeys.isHarmless(each));
  }
}
