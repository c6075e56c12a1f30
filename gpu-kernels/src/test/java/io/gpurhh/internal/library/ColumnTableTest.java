package io.gpurhh.internal.library;

import static io.gpurhh.internal.column.ColumnType.INT32;
import static io.gpurhh.internal.column.ColumnType.INT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.column.HostValues;
import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.DeviceMemoryException;
import io.gpurhh.internal.device.DeviceProperties;
import io.gpurhh.internal.device.DeviceTestBase;
import io.gpurhh.internal.device.HostBackend;
import io.gpurhh.internal.table.SlotTable.Reduction;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnTableTest extends DeviceTestBase {
  private static final long SEED = Long.getLong("gpurhh.test.seed", 1);
  private static final long[] EDGES = {
    -1, 0, 1, 0xffffffffL, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE
  };

  static Stream<Arguments> configurations() {
    List<Arguments> all = new ArrayList<>();
    for (Reduction reduction : Reduction.values()) {
      for (ColumnType keyType : List.of(INT32, INT64)) {
        for (ColumnType valueType : List.of(INT32, INT64)) {
          all.add(Arguments.of(reduction, keyType, valueType, SEED + all.size()));
        }
      }
    }
    return all.stream();
  }

  @ParameterizedTest
  @MethodSource("configurations")
  void agreesWithAHashMap(
      Reduction reduction, ColumnType keyType, ColumnType valueType, long seed) {
    assumeTrue(device.properties().hasWideSlots() || (keyType == INT32 && valueType == INT32));
    Random random = new Random(seed);
    ColumnTable table = scope.own(new ColumnTable(device, keyType, valueType, reduction, 0));
    List<Long> universe = numbers(random, keyType, 1500);
    Map<Long, Set<Long>> allowed = new HashMap<>();
    long leftovers = 0;
    for (int rows : new int[] {0, 1, 700, 33, 0, 1500, 640, 2000}) {
      List<Long> keys = new ArrayList<>();
      while (keys.size() < rows) {
        int run = Math.min(rows - keys.size(), random.nextInt(200) == 0 ? 70 : 1);
        keys.addAll(Collections.nCopies(run, universe.get(random.nextInt(rows / 2 + 1))));
      }
      List<Long> values = numbers(random, valueType, rows);
      if (rows % 100 == 0 && rows < 2000) {
        Batch left = scope.own(table.tryInsert(column(keyType, keys), column(valueType, values)));
        assertEquals(entries(table).size(), table.size());
        leftovers += left.rows();
        table.insert(left.column(0), left.column(1));
      } else {
        table.insert(column(keyType, keys), column(valueType, values));
      }
      apply(allowed, reduction, valueType, keys, values);

      Map<Long, Long> entries = entries(table);
      assertEquals(allowed.keySet(), entries.keySet());
      entries.forEach((k, v) -> assertTrue(allowed.get(k).contains(v), k + " has " + v));
      assertEquals(allowed.size(), table.size());
      List<Long> expected = universe.stream().map(entries::get).toList();
      ColumnTable.Found found = scope.own(table.get(column(keyType, universe)));
      assertEquals(expected, HostValues.download(device, found.values()));
      assertEquals(Collections.frequency(expected, null), found.misses());
    }
    assertTrue(leftovers > 0);
  }

  /** Keeps, for each key, the values that it may have. */
  private static void apply(
      Map<Long, Set<Long>> allowed,
      Reduction reduction,
      ColumnType type,
      List<Long> keys,
      List<Long> values) {
    if (reduction == Reduction.REPLACE) {
      keys.forEach(allowed::remove);
    }
    for (int row = 0; row < keys.size(); row++) {
      Set<Long> set = allowed.computeIfAbsent(keys.get(row), key -> new HashSet<>());
      long value = values.get(row);
      if (reduction != Reduction.REPLACE && !set.isEmpty()) {
        long stored = set.iterator().next();
        set.clear();
        value =
            switch (reduction) {
              case MIN -> Math.min(stored, value);
              case MAX -> Math.max(stored, value);
              default -> wrapped(type, stored + value);
            };
      }
      set.add(value);
    }
  }

  @Test
  @Tag("no-lanes")
  void replaceNeverBringsBackTheOldValueOfAnEvictedKey() {
    int residents = 2000;
    int rows = 200_000;
    ColumnTable table = narrow(Reduction.REPLACE, residents);
    table.insert(ints(residents, row -> row), ints(residents, row -> 1));

    // The residents' new values come last, long after other keys have filled the table.
    Column keys = ints(rows, row -> rows - 1 - row);
    Batch left = scope.own(table.tryInsert(keys, ints(rows, row -> 2)));
    assertEquals(Set.of(2L), Set.copyOf(HostValues.download(device, left.column(1))));
    table.insert(left.column(0), left.column(1));

    assertEquals(rows, table.size());
    assertEquals(Set.of(2L), Set.copyOf(entries(table).values()));
  }

  @Test
  void tryInsertNeverGrowsAndHasRoomForTheExpectedKeys() {
    ColumnTable table = narrow(Reduction.SUM, 600);
    Column expected = ints(600, row -> row);
    Column many = ints(3000, row -> row);
    long usedBytes = device.usedBytes();

    try (Batch none = table.tryInsert(expected, expected);
        Batch some = table.tryInsert(many, many)) {
      assertEquals(0, none.rows());
      assertEquals(3000, table.size() + some.rows());
    }
    assertEquals(usedBytes, device.usedBytes());
  }

  @Test
  @Tag("no-lanes")
  void millionsOfEqualKeysNeedLittleMemory() {
    int rows = 12_000_000;
    ColumnTable table = narrow(Reduction.SUM, 0);
    Column sevens = scope.own(Column.allocate(device, INT32, rows, false));
    device.fill(sevens.data(), 7);

    long peakBytes = peakBytesOf(() -> table.insert(sevens, sevens));

    assertEquals(Map.of(0x07070707L, wrapped(INT32, 0x07070707L * rows)), entries(table));
    assertTrue(peakBytes < sevens.bytes() / 2, "peak: " + peakBytes);
  }

  @Test
  void badArgumentsAreNamedAndChangeNothing() {
    ColumnTable table = narrow(Reduction.SUM, 0);
    Column two = ints(2, row -> row);
    Column longs = column(INT64, List.of(1L, 2L));
    Column nulls = column(INT32, Arrays.asList(1L, null));

    assertRefused("keys are INT64", () -> table.insert(longs, two));
    assertRefused("values are INT64", () -> table.tryInsert(two, longs));
    assertRefused("keys are INT64", () -> table.get(longs));
    assertRefused("keys have nulls", () -> table.get(nulls));
    assertRefused("values have nulls", () -> table.insert(two, nulls));
    assertRefused("2 keys but 3 values", () -> table.insert(two, ints(3, row -> row)));
    assertRefused("negative", () -> narrow(Reduction.SUM, -1));
    assertEquals(0, table.size());
  }

  @Test
  void aClosedTableRefusesEveryCall() {
    ColumnTable table = narrow(Reduction.SUM, 0);
    Column one = ints(1, row -> row);
    table.close();

    assertThrows(IllegalStateException.class, () -> table.insert(one, one));
    assertThrows(IllegalStateException.class, () -> table.tryInsert(one, one));
    assertThrows(IllegalStateException.class, () -> table.get(one));
    assertThrows(IllegalStateException.class, table::entries);
    assertThrows(IllegalStateException.class, table::size);
  }

  @Test
  void runningOutOfMemoryClosesTheTableAndLeaksNothing() {
    List<Integer> numbers = IntStream.range(0, 1000).boxed().toList();
    for (long limitBytes = 5000; limitBytes < 36_000; limitBytes += 5000) {
      try (Device small = new Device(new HostBackend(limitBytes));
          Column column = HostValues.upload(small, INT32, numbers);
          ColumnTable table = new ColumnTable(small, INT32, INT32, Reduction.SUM, 0)) {
        assertThrows(DeviceMemoryException.class, () -> table.insert(column, column));
        assertThrows(IllegalStateException.class, table::size);
      }
    }
  }

  @Test
  void aCardWithoutWideSlotsRefusesLongs() {
    DeviceProperties card = new DeviceProperties("Tesla T4", 32, 1024, 40, 1024, 0, 0, 75);
    Object onlyProperties =
        Proxy.newProxyInstance(
            Backend.class.getClassLoader(),
            new Class<?>[] {Backend.class},
            (proxy, method, arguments) ->
                method.getReturnType() == boolean.class ? (Object) false : card);
    Device old = scope.own(new Device((Backend) onlyProperties));

    Exception refusal =
        assertThrows(
            UnsupportedOperationException.class,
            () -> new ColumnTable(old, INT32, INT64, Reduction.SUM, 0));
    assertTrue(refusal.toString().contains("Tesla T4"), refusal.toString());
  }

  private static void assertRefused(String reason, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).toString();
    assertTrue(message.contains(reason), message);
  }

  private ColumnTable narrow(Reduction reduction, int expectedKeys) {
    return scope.own(new ColumnTable(device, INT32, INT32, reduction, expectedKeys));
  }

  private static long wrapped(ColumnType type, long number) {
    return type == INT32 ? (int) number : number;
  }

  /** Random numbers, with the extremes first and now and then again. */
  private static List<Long> numbers(Random random, ColumnType type, int count) {
    return IntStream.range(0, count)
        .mapToLong(
            i -> i < EDGES.length || i % 11 == 0 ? EDGES[i % EDGES.length] : random.nextLong())
        .mapToObj(number -> wrapped(type, number))
        .toList();
  }

  private Column column(ColumnType type, List<Long> values) {
    return scope.own(HostValues.upload(device, type, values));
  }

  private Column ints(int rows, IntToLongFunction value) {
    return column(INT32, IntStream.range(0, rows).mapToLong(value).boxed().toList());
  }

  private Map<Long, Long> entries(ColumnTable table) {
    try (Batch batch = table.entries()) {
      List<?> keys = HostValues.download(device, batch.column(0));
      List<?> values = HostValues.download(device, batch.column(1));
      Map<Long, Long> entries = new HashMap<>();
      for (int row = 0; row < batch.rows(); row++) {
        assertNull(entries.put((Long) keys.get(row), (Long) values.get(row)), "a doubled key");
      }
      return entries;
    }
  }
}
