package io.gpurhh.spark.internal.scan;

import static io.gpurhh.spark.internal.scan.IcebergPartition.field;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.connector.read.Batch;

/**
 * Iceberg broadcasts a table and its {@code FileIO} for every scan, which is most of what planning
 * one costs. Given this context, scans of one version of a table share that pair.
 */
final class IcebergBroadcasts extends JavaSparkContext {
  /** A copy may hold credentials, so it is lent only as long as Iceberg's catalogs keep a table. */
  private static final Duration LIFE = Duration.ofSeconds(30);

  private static final Memo<TableMetadata, IcebergBroadcasts> BY_VERSION = new Memo<>();

  private final FileIO io;
  private final long madeNanos = System.nanoTime();
  private final Map<Class<?>, Broadcast<?>> sent = new ConcurrentHashMap<>();

  private IcebergBroadcasts(SparkContext context, FileIO io) {
    super(context);
    this.io = io;
  }

  /** Changes a new {@code SparkBatch}, whose class is not public, of the release that we know. */
  @SuppressWarnings("ReferenceEquality") // A scan may have been given a FileIO of its own.
  static Batch shareIn(Batch batch) {
    if (field(batch, "table") instanceof BaseTable table
        && ((Supplier<?>) field(batch, "fileIO")).get() == table.io()) {
      SparkContext context = ((JavaSparkContext) field(batch, "sparkContext")).sc();
      IcebergBroadcasts shared =
          BY_VERSION.of(
              table.operations().current(),
              kept ->
                  kept.sc() == context
                      && kept.io == table.io()
                      && System.nanoTime() - kept.madeNanos < LIFE.toNanos(),
              () -> new IcebergBroadcasts(context, table.io()));
      Failable.run(() -> FieldUtils.writeField(batch, "sparkContext", shared, true));
    }
    return batch;
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> Broadcast<T> broadcast(T value) {
    return (Broadcast<T>) sent.computeIfAbsent(value.getClass(), unused -> super.broadcast(value));
  }
}
