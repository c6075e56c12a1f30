package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.compat.Scala;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.stats.DeltaScan;
import org.apache.spark.sql.delta.stats.DeltaScanGenerator;
import org.apache.spark.sql.delta.stats.PrepareDeltaScan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Delta Lake's own rule for choosing each scan's files, with a memory. A choice takes a query of
 * Delta's, yet follows from the table's version, the filters and the settings alone. Most filters
 * recur, such as a join's test that its key is not null.
 */
final class DeltaChoices extends PrepareDeltaScan {
  private static final int MOST_KEPT = 256;
  private static final ExprId NO_ID = ExprId.apply(0);

  /** It lacks the version, so that a new version's choice displaces the old one's. */
  private record Question(
      Path table,
      List<Expression> filters,
      scala.collection.immutable.Map<String, String> settings) {}

  private static final Memo<Question, DeltaScan> KEPT = new Memo<>(MOST_KEPT);

  private DeltaChoices(SparkSession session) {
    super(session);
  }

  static LogicalPlan prepare(LogicalPlan plan, SparkSession session) {
    return new DeltaChoices(session).apply(plan);
  }

  /** The result's filters may have the column ids of an earlier query. */
  @Override
  @SuppressWarnings("ReferenceEquality") // A table that was made anew repeats its versions.
  public DeltaScan filesForScan(
      DeltaScanGenerator source,
      Option<Object> limit,
      Seq<Expression> filters,
      LogicalRelation table) {
    // A transaction must be asked each time, as it notes what was read.
    if (!(source instanceof Snapshot version)
        || limit.isDefined()
        || filters.exists(filter -> filter.exists(DeltaChoices::mayVary))) {
      return super.filesForScan(source, limit, filters, table);
    }
    Question question =
        new Question(
            version.path(),
            Scala.list(filters).stream()
                .map(filter -> DeltaFileIndex.withIds(filter, column -> NO_ID))
                .toList(),
            conf().getAllConfs());
    return KEPT.of(
        question,
        kept -> kept.scannedSnapshot() == version,
        () -> super.filesForScan(source, limit, filters, table));
  }

  private static boolean mayVary(Expression node) {
    return !node.deterministic()
        || node instanceof UserDefinedExpression
        || node instanceof NonSQLExpression
        || node instanceof PlanExpression;
  }
}
