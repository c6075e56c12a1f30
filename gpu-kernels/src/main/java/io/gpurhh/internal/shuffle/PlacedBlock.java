package io.gpurhh.internal.shuffle;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A block and where it starts on the device. Whoever lists one keeps its memory open. */
public record PlacedBlock(EncodedBlock block, long address) {
  /** The blocks of all the parts. Within a partition they keep the parts' order. */
  public static List<PlacedBlock> byPartition(List<EncodedBlocks> parts) {
    List<PlacedBlock> all = new ArrayList<>();
    for (EncodedBlocks part : parts) {
      long address = part.buffer().address();
      for (EncodedBlock block : part.blocks()) {
        all.add(new PlacedBlock(block, address));
        address += block.bytes();
      }
    }
    all.sort(Comparator.comparingInt(placed -> placed.block.partition()));
    return all;
  }

  /** Those of such a list whose partition is from {@code start} up to, but not, {@code end}. */
  public static List<PlacedBlock> between(List<PlacedBlock> ordered, int start, int end) {
    return ordered.subList(countBefore(ordered, start), countBefore(ordered, end));
  }

  private static int countBefore(List<PlacedBlock> ordered, int partition) {
    int low = 0;
    for (int high = ordered.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (ordered.get(middle).block.partition() < partition) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
