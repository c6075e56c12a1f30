package io.gpurhh.spark.internal.runtime;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.util.Utils;

/** Joins neighbouring partitions into fewer tasks. */
public final class Neighbours {
  /** It bounds the work that a failure loses: 4 GiB of files, or about a second on the device. */
  private static final int MOST_MERGED = 32;

  /** Larger tasks would be too few for the executors that are yet to be asked for. */
  private static final int MOST_WHILE_GROWING = 4;

  /** The partitions that one task reads. */
  public record Merged(int index, List<Partition> parts) implements Partition {}

  private Neighbours() {}

  /** The partitions of each task, in order. */
  public static <P> List<List<P>> merge(List<P> partitions, SparkContext spark) {
    int most = Utils.isDynamicAllocationEnabled(spark.conf()) ? MOST_WHILE_GROWING : MOST_MERGED;
    return merge(partitions, spark.defaultParallelism(), most);
  }

  /** Makes the fewest whole waves of tasks. The last partitions, being smallest, join most. */
  static <P> List<List<P>> merge(List<P> partitions, int cores, int mostMerged) {
    int waves = (partitions.size() + mostMerged * cores - 1) / (mostMerged * cores);
    int tasks = Math.min(partitions.size(), waves * cores);
    List<List<P>> merged = new ArrayList<>();
    for (int start = 0; merged.size() < tasks; ) {
      int end = start + (partitions.size() - start) / (tasks - merged.size());
      merged.add(List.copyOf(partitions.subList(start, end)));
      start = end;
    }
    return merged;
  }
}
