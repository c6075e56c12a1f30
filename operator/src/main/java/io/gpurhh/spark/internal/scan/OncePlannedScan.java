package io.gpurhh.spark.internal.scan;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.jspecify.annotations.Nullable;

/**
 * Stands for an Iceberg scan, and keeps its partitions until it is filtered. Spark asks for them
 * with each copy of a plan. It is a proxy because the scan's interfaces differ between releases.
 */
final class OncePlannedScan implements InvocationHandler {
  private final Scan original;
  private @Nullable Batch batch;

  private OncePlannedScan(Scan original) {
    this.original = original;
  }

  static Scan of(Scan original) {
    Class<?> type = original.getClass();
    Class<?>[] interfaces = ClassUtils.getAllInterfaces(type).toArray(Class<?>[]::new);
    return (Scan)
        Proxy.newProxyInstance(type.getClassLoader(), interfaces, new OncePlannedScan(original));
  }

  /** The scan that one stands for, or else itself. */
  static Scan original(Scan scan) {
    return Proxy.isProxyClass(scan.getClass())
            && Proxy.getInvocationHandler(scan) instanceof OncePlannedScan kept
        ? kept.original
        : scan;
  }

  @Override
  public synchronized @Nullable Object invoke(
      Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
    if (method.getName().equals("toBatch")) {
      if (batch == null) {
        batch = new KeptBatch(IcebergBroadcasts.shareIn(original.toBatch()));
      }
      return batch;
    } else if (method.getName().equals("equals")) {
      return Objects.requireNonNull(arguments)[0] instanceof Scan other
          && original.equals(original(other));
    } else if (method.getName().equals("filter")) {
      batch = null;
    }
    try {
      return method.invoke(original, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  /** Spark reuses an exchange if its scan's batch equals another's. */
  private static final class KeptBatch implements Batch {
    private final Batch original;
    private InputPartition @Nullable [] partitions;

    KeptBatch(Batch original) {
      this.original = original;
    }

    @Override
    public synchronized InputPartition[] planInputPartitions() {
      if (partitions == null) {
        partitions = original.planInputPartitions();
      }
      return partitions.clone();
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return original.createReaderFactory();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof KeptBatch kept && original.equals(kept.original);
    }

    @Override
    public int hashCode() {
      return original.hashCode();
    }
  }
}
