package io.gpurhh.internal.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("no-lanes")
class StagedConstantsTest extends DeviceTestBase {
  /** The three do not fit in staging memory together. */
  @Test
  void eachArrayArrivesWholeAndHoldsNoDeviceMemory() {
    Random random = new Random(1);
    List<long[]> arrays = Stream.generate(() -> random.longs(900_000).toArray()).limit(3).toList();
    for (int index : new int[] {0, 0, 1, 0, 2, 1, 2}) {
      try (Buffer uploaded = device.uploadConstant(arrays.get(index))) {
        assertArrayEquals(arrays.get(index), device.readWords(uploaded));
      }
      assertEquals(0, device.usedBytes());
    }
  }
}
