package io.gpurhh.spark.internal.cache;

import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.runtime.Neighbours;
import io.gpurhh.spark.internal.runtime.Neighbours.Merged;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** Has one task read the batches of neighbouring blocks, as far as those lie on one executor. */
final class MergedBlocksRdd extends RDD<ColumnarBatch> {
  private static final long serialVersionUID = 1L;

  private final RDD<ColumnarBatch> blocks;

  MergedBlocksRdd(RDD<ColumnarBatch> blocks) {
    super(blocks.context(), Scala.seq(List.of()), Scala.classTag(ColumnarBatch.class));
    this.blocks = blocks;
  }

  /** Through this, Spark finds where a task should run. */
  @Override
  public Seq<Dependency<?>> getDependencies() {
    return Scala.seq(
        List.of(
            new NarrowDependency<>(blocks) {
              private static final long serialVersionUID = 1L;

              @Override
              public Seq<Object> getParents(int task) {
                List<Partition> parts = ((Merged) partitions()[task]).parts();
                return Scala.seq(parts.stream().<Object>map(Partition::index).toList());
              }
            }));
  }

  @Override
  public Partition[] getPartitions() {
    List<Merged> tasks = new ArrayList<>();
    for (List<Partition> neighbours : Neighbours.merge(List.of(blocks.partitions()), context())) {
      Object lastPlace = null;
      for (Partition block : neighbours) {
        Object place = context().getPreferredLocs(blocks, block.index()).headOption();
        if (!place.equals(lastPlace)) {
          tasks.add(new Merged(tasks.size(), new ArrayList<>()));
        }
        tasks.get(tasks.size() - 1).parts().add(block);
        lastPlace = place;
      }
    }
    return tasks.toArray(Partition[]::new);
  }

  @Override
  public Iterator<ColumnarBatch> compute(Partition task, TaskContext context) {
    return Scala.iterator(((Merged) task).parts().iterator())
        .flatMap(block -> blocks.iterator(block, context));
  }
}
