package io.gpurhh.spark.internal.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NeighboursTest {
  @ParameterizedTest
  @CsvSource({"0, 0", "3, 3", "4, 4", "5, 4", "32, 4", "33, 8", "100, 16"})
  void partitionsStayInOrderAndFillWholeWaves(int partitions, int tasks) {
    List<Integer> all = IntStream.range(0, partitions).boxed().toList();
    List<List<Integer>> merged = Neighbours.merge(all, 4, 8);
    assertEquals(tasks, merged.size());
    assertEquals(all, merged.stream().flatMap(List::stream).toList());
    assertTrue(merged.stream().allMatch(task -> !task.isEmpty() && task.size() <= 8));
  }
}
