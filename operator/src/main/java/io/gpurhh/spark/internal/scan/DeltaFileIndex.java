package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.spi.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.delta.DeltaParquetFileFormat;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.files.TahoeFileIndexWithSnapshotDescriptor;
import org.apache.spark.sql.delta.stats.PreparedDeltaFileIndex;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Delta Lake's choice of files for a scan, less two listings that tell it nothing new. Each time
 * that a scan is planned, it lists the whole table to see if any file has a deletion vector. If one
 * has, it adds a filter for them, and then lists again because the filters have changed.
 */
final class DeltaFileIndex extends TahoeFileIndexWithSnapshotDescriptor {

  private static final Memo<Snapshot, Seq<AddFile>> ALL_FILES = new Memo<>();

  private final PreparedDeltaFileIndex prepared;

  private DeltaFileIndex(PreparedDeltaFileIndex prepared) {
    super(
        prepared.spark(),
        prepared.deltaLog(),
        prepared.path(),
        prepared.preparedScan().scannedSnapshot());
    this.prepared = prepared;
  }

  static FileIndex of(FileIndex index) {
    return new DeltaFileIndex((PreparedDeltaFileIndex) index);
  }

  @Override
  public Seq<AddFile> matchingFiles(Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    if (isTrue(partitionFilters) && isTrue(dataFilters)) {
      return ALL_FILES.of(
          prepared.preparedScan().scannedSnapshot(),
          () -> prepared.matchingFiles(partitionFilters, dataFilters));
    }
    // For a LIMIT it has chosen only some files, and its second listing gives them all.
    boolean isLimited =
        prepared
            .preparedScan()
            .dataSkippingType()
            .toString()
            .toLowerCase(Locale.ROOT)
            .contains("limit");
    List<Expression> stored =
        Scala.list(dataFilters).stream()
            .filter(filter -> isLimited || !testsDeletion(filter))
            .toList();
    return prepared.matchingFiles(asChosen(Scala.list(partitionFilters)), asChosen(stored));
  }

  /** Delta knows its filters by their columns' ids, and {@link DeltaChoices} keeps earlier ones. */
  private Seq<Expression> asChosen(List<Expression> filters) {
    Map<String, ExprId> ids = new HashMap<>();
    for (Expression filter : Scala.list(prepared.preparedScan().allFilters())) {
      Scala.list(filter.references()).forEach(column -> ids.put(column.name(), column.exprId()));
    }
    return Scala.seq(
        filters.stream()
            .map(each -> withIds(each, column -> ids.getOrDefault(column.name(), column.exprId())))
            .toList());
  }

  /** The filter with other ids for its columns, and without their tables' aliases. */
  static Expression withIds(Expression filter, Function<Attribute, ExprId> ids) {
    return filter instanceof AttributeReference column
        ? column.withExprId(ids.apply(column)).withQualifier(Scala.seq(List.of()))
        : Plans.mapChildren(filter, (index, child) -> withIds(child, ids));
  }

  @Override
  public String[] inputFiles() {
    return prepared.inputFiles();
  }

  @Override
  public long sizeInBytes() {
    return prepared.sizeInBytes();
  }

  @Override
  public void refresh() {
    prepared.refresh();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeltaFileIndex index && prepared.equals(index.prepared);
  }

  @Override
  public int hashCode() {
    return prepared.hashCode();
  }

  private static boolean isTrue(Seq<Expression> filters) {
    return Scala.list(filters).equals(List.of(Literal.TrueLiteral()));
  }

  private static boolean testsDeletion(Expression filter) {
    return filter
        .references()
        .exists(
            column -> column.name().equals(DeltaParquetFileFormat.IS_ROW_DELETED_COLUMN_NAME()));
  }
}
