package io.gpurhh.spark.internal.cache;

import io.gpurhh.spark.internal.runtime.Neighbours;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import scala.Option;

/** Has one task read neighbouring blocks, as far as they lie on one executor. */
final class BlockMerging implements PartitionCoalescer, Serializable {
  private static final long serialVersionUID = 1L;

  @Override
  public PartitionGroup[] coalesce(int mostPartitions, RDD<?> blocks) {
    SparkContext spark = blocks.context();
    List<PartitionGroup> groups = new ArrayList<>();
    for (List<Partition> neighbours : Neighbours.merge(List.of(blocks.partitions()), spark)) {
      PartitionGroup group = null;
      for (Partition block : neighbours) {
        Option<String> place =
            spark.getPreferredLocs(blocks, block.index()).headOption().map(Object::toString);
        if (group == null || !group.prefLoc().equals(place)) {
          group = new PartitionGroup(place);
          groups.add(group);
        }
        group.partitions().$plus$eq(block);
      }
    }
    return groups.toArray(PartitionGroup[]::new);
  }
}
