package io.gpurhh.spark.internal.expression;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.Gather;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.spark.internal.Types;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.spi.GpuUnaryExec;
import io.gpurhh.spark.internal.spi.OperatorRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/** Keeps the rows for which a condition is true. */
public final class GpuFilterExec extends GpuUnaryExec {
  /** Replaces Spark's filter. */
  public static final OperatorRule<FilterExec> RULE =
      new ExpressionRule<>(
          FilterExec.class, true, node -> new GpuFilterExec(node.condition(), node.child()));

  private static final long serialVersionUID = 1L;

  private final Expression condition;
  private final Seq<Attribute> output;

  public GpuFilterExec(Expression condition, SparkPlan child) {
    super(child, condition);
    this.condition = condition;
    this.output = new FilterExec(condition, child).output();
  }

  @Override
  public Seq<Expression> evaluated() {
    return expressions();
  }

  @Override
  public boolean goesRowByRow() {
    return true;
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return MappedBatches.createMetrics(this);
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return filter(Scala.list(output));
  }

  /** Like {@link #executeColumnar}, but copies only some of the output's columns. */
  RDD<ColumnarBatch> executeKeeping(List<Attribute> kept) {
    return executeQuery(() -> filter(kept));
  }

  private RDD<ColumnarBatch> filter(List<Attribute> kept) {
    List<Attribute> input = Scala.list(child().output());
    OrderedColumns ordered = new OrderedColumns(input, HostMetrics.of(this));
    List<Expression> conditions = Conjuncts.inOrder(new FilterExec(condition, child()));
    if (!condition.deterministic()) {
      conditions = List.of(ordered.place(Conjuncts.nullUnlessAll(conditions)));
    }
    GpuPredicate predicate = new GpuPredicate(conditions, ordered.columns(), HostMetrics.of(this));
    List<Integer> columns = kept.stream().map(each -> Types.indexOf(input, each)).toList();
    List<Boolean> nullable = kept.stream().map(this::mayBeNull).toList();
    MappedBatches.Mapping step =
        (device, batch) -> {
          try (Scope scope = new Scope()) {
            Batch sources =
                scope.own(withValidityWhere(nullable, scope.own(batch.select(columns))));
            if (predicate.passesAll(batch)) {
              return sources.share();
            }
            Buffer passing = scope.own(predicate.evaluateUpToFailure(device, batch));
            return Gather.where(device, sources, passing);
          }
        };
    if (child() instanceof FiltersRows source && PushedFilter.suits(this, conditions)) {
      return source.executeFiltered(new PushedFilter(this, conditions, columns, nullable, step));
    }
    return MappedBatches.rdd(
        this, ordered.appendTo(child().executeColumnar(), conf()), List.of(step), 1);
  }

  /** A column that cannot be null loses its validity, which spares the operators above. */
  static Batch withValidityWhere(List<Boolean> nullable, Batch batch) {
    try (Scope scope = new Scope()) {
      List<Column> columns = new ArrayList<>();
      for (Column column : batch.columns()) {
        columns.add(nullable.get(columns.size()) ? column : scope.own(column.withValidity(null)));
      }
      return new Batch(batch.rows(), columns);
    }
  }

  private boolean mayBeNull(Attribute column) {
    return output.exists(own -> own.exprId().equals(column.exprId()) && own.nullable());
  }
}
