package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.spark.internal.compat.SparkNodes;
import java.util.Map;
import org.apache.spark.shuffle.IndexShuffleBlockResolver;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.util.collection.OpenHashSet;
import scala.reflect.ClassTag;

/**
 * The default shuffle manager's account of this executor's files. It keeps to the manager that it
 * started with: a later context in this process gives the same names to other files.
 */
final class ShuffleFiles {
  private final IndexShuffleBlockResolver resolver;
  private final Map<Object, OpenHashSet<Object>> mapTasksByShuffle;

  ShuffleFiles(SortShuffleManager manager) {
    resolver = manager.shuffleBlockResolver();
    mapTasksByShuffle = SparkNodes.mapTasksByShuffle(manager);
  }

  IndexShuffleBlockResolver resolver() {
    return resolver;
  }

  /** Has Spark delete a map task's files, if it has any by then, when it removes the shuffle. */
  void register(MapResult.Id id) {
    OpenHashSet<Object> maps =
        mapTasksByShuffle.computeIfAbsent(
            id.shuffleId(), added -> new OpenHashSet<>(ClassTag.apply(long.class)));
    synchronized (maps) {
      maps.add(id.mapId());
    }
  }

  /** Whether Spark has yet to remove a shuffle that was registered. */
  boolean isRegistered(MapResult.Id id) {
    return mapTasksByShuffle.containsKey(id.shuffleId());
  }

  void remove(MapResult.Id id) {
    resolver.removeDataByMap(id.shuffleId(), id.mapId());
  }
}
