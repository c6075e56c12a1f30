package io.gpurhh.spark.internal.scan;

import io.gpurhh.internal.device.Scope;
import io.gpurhh.spark.internal.compat.BuiltFor;
import io.gpurhh.spark.internal.compat.Members;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.runtime.GpuTask;
import io.gpurhh.spark.internal.spi.Reasons;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.Failable;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.IcebergBuild;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.write.RowLevelOperationTable;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * The splits of an Iceberg scan. Its partitions have no public type, so their fields are read by
 * name, and only in the release line that is known.
 *
 * @param givesBatches whether Iceberg's own reader does
 */
record IcebergSplits(PartitionReaderFactory readers, boolean givesBatches) implements Split.Source {

  private static final int NEWEST_FORMAT = 3;

  static void check(BatchScanExec scan, Reasons reasons) {
    check(
        scan.table() instanceof RowLevelOperationTable changed ? changed.table() : scan.table(),
        reasons);
  }

  /** Whether we can decode the table's files. */
  static boolean isKnown(Table table) {
    Reasons reasons = new Reasons();
    check(table, reasons);
    return reasons.isEmpty();
  }

  /**
   * The rows in the files of a table that we can decode, if it is tied to one snapshot. Before
   * Spark 4.1, only time travel does that.
   */
  static Optional<Long> fixedRows(Table table) {
    if (!isKnown(table) || !(table instanceof SparkTable source)) {
      return Optional.empty();
    }
    return Optional.ofNullable(source.snapshotId())
        .map(source.table()::snapshot)
        .map(Snapshot::summary)
        .map(summary -> summary.get(SnapshotSummary.TOTAL_RECORDS_PROP))
        .map(Long::valueOf);
  }

  private static void check(Table table, Reasons reasons) {
    OptionalLibrary.checkVersion("Iceberg", IcebergBuild.version(), BuiltFor.ICEBERG, reasons);
    if (!reasons.isEmpty()) {
      return;
    } else if (!(table instanceof SparkTable source)
        || source.table() instanceof BaseMetadataTable) {
      reasons.add("it reads Iceberg's metadata");
    } else if (TableUtil.formatVersion(source.table()) > NEWEST_FORMAT) {
      reasons.add(
          "Iceberg's format version " + TableUtil.formatVersion(source.table()) + " is unknown");
    } else if (!source
        .table()
        .properties()
        .getOrDefault(TableProperties.DEFAULT_FILE_FORMAT, "parquet")
        .equalsIgnoreCase("parquet")) {
      reasons.add("the table's files are not Parquet");
    }
  }

  @Override
  public List<Split> splitsOf(Partition partition, ScanRequest request) {
    List<Split> splits = new ArrayList<>();
    // An empty table may have one partition of another kind.
    if (partition instanceof DataSourceRDDPartition filled) {
      for (Object input : Scala.list((Seq<?>) Members.call(filled, "inputPartitions"))) {
        IcebergPartition owner = new IcebergPartition((InputPartition) input);
        owner
            .tasks()
            .forEach(task -> splits.add(new IcebergSplit(this, owner, task, task.start())));
      }
    }
    return splits;
  }

  private PartitionReader<?> open(InputPartition input) {
    return givesBatches ? readers.createColumnarReader(input) : readers.createReader(input);
  }

  /** Passes on the rows of Iceberg's own reader. */
  void forEachRow(InputPartition input, Consumer<InternalRow> action) throws IOException {
    try (PartitionReader<?> reader = open(input)) {
      while (reader.next()) {
        TaskContext.get().killTaskIfInterrupted();
        if (givesBatches) {
          ((ColumnarBatch) reader.get()).rowIterator().forEachRemaining(action);
        } else {
          action.accept((InternalRow) reader.get());
        }
      }
    }
  }

  /** Iceberg's own reader of a partition, which is closed at its end or the task's. */
  Iterator<?> read(GpuTask task, InputPartition input) {
    PartitionReader<?> reader = open(input);
    Scope open = task.closeAtEnd(new Scope());
    open.own(() -> Failable.run(reader::close));
    return new AbstractIterator<Object>() {
      private boolean isReady;
      private boolean hasEnded;

      @Override
      public boolean hasNext() {
        if (!isReady && !hasEnded) {
          isReady = Failable.getAsBoolean(reader::next);
          hasEnded = !isReady;
          if (hasEnded) {
            open.close();
          }
        }
        return isReady;
      }

      @Override
      public Object next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        isReady = false;
        return reader.get();
      }
    };
  }
}
