package io.gpurhh.benchmarks.kernel;

import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.ColumnView;
import ai.rapids.cudf.DType;
import ai.rapids.cudf.DeviceMemoryBuffer;
import ai.rapids.cudf.GatherMap;
import ai.rapids.cudf.HashJoin;
import ai.rapids.cudf.PinnedMemoryPool;
import ai.rapids.cudf.Scalar;
import ai.rapids.cudf.Table;
import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.CudfColumns;
import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Backends;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.DeviceException;
import io.gpurhh.internal.device.GpuPool;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.join.JoinTable;
import io.gpurhh.internal.join.Lookup;
import io.gpurhh.internal.join.PairSource;
import io.gpurhh.internal.join.Pairing;
import io.gpurhh.internal.join.Pairs;
import io.gpurhh.internal.table.TableGrowth;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Times an inner join of 64-bit keys beside the fastest of cuDF's, and checks it. Both build their
 * table and end with the maps that gather the result. When each probe row has exactly one match,
 * our map of the probe side is the identity, and is not written out.
 */
public final class JoinBenchmark {
  private static final int PROBES = 1 << 27;
  private static final int RUNS = 5;
  private static final int WARM_UP_ROWS = 1000;
  private static final int WARM_UP_RUNS = 3000;

  /** As many as the operator lists at once on a large card. */
  private static final int MAX_PAIRS = 1 << 26;

  /** Probes are drawn evenly from {@code keys * missFactor} keys, of which the first are built. */
  private record Case(String name, int keys, int rowsPerKey, int missFactor, boolean random) {
    long key(long number) {
      return random ? DeviceData.mix(number) : number;
    }
  }

  private static final List<Case> CASES =
      List.of(
          new Case("10,000 keys", 10_000, 1, 1, true),
          new Case("1 M keys", 1 << 20, 1, 1, true),
          new Case("16 M keys", 1 << 24, 1, 1, true),
          new Case("1 M keys, 10 rows each", 1 << 20, 10, 1, true),
          new Case("1 M keys, 90% misses", 1 << 20, 1, 10, true),
          new Case("1 M consecutive keys", 1 << 20, 1, 1, false));

  /** Sums over pairs of rows, which do not depend on their order. */
  private record Digest(long pairs, long buildRows, long mixed) {
    Digest plus(ColumnView probe, ColumnView build) {
      try (ColumnVector both = probe.bitXor(build);
          Scalar buildSum = build.sum(DType.INT64);
          Scalar mixedSum = both.sum(DType.INT64)) {
        return new Digest(
            pairs + build.getRowCount(),
            buildRows + buildSum.getLong(),
            mixed + mixedSum.getLong());
      }
    }
  }

  private record Ours(List<Pairs> pairs) implements Resource {
    @Override
    public void close() {
      pairs.forEach(Pairs::close);
    }
  }

  private record Theirs(GatherMap probe, GatherMap build) implements Resource {
    static Theirs of(GatherMap[] maps) {
      return new Theirs(maps[0], maps[1]);
    }

    @Override
    public void close() {
      probe.close();
      build.close();
    }
  }

  private JoinBenchmark() {}

  /** Needs a GPU with 32 GiB. Exits with 1 if a result differs from cuDF's. */
  public static void main(String[] arguments) {
    try {
      System.exit(runAll(Backends.gpu(0)) ? 0 : 1);
    } catch (DeviceException e) {
      System.err.println("The join benchmark cannot run: " + e.getMessage());
      System.exit(2);
    }
  }

  private static boolean runAll(Backend gpu) {
    GpuPool.install(GpuPool.freeBytes() * 9 / 10);
    PinnedMemoryPool.initialize((long) Long.BYTES * PROBES + (1 << 20));
    boolean agrees = true;
    try (Device device = new Device(gpu)) {
      warmUp(device);
      for (Case each : CASES) {
        agrees &= run(device, each);
      }
    }
    return agrees;
  }

  /** Until Java has compiled the code that launches a join, that takes as long as the probes. */
  private static void warmUp(Device device) {
    try (ColumnVector build = DeviceData.words(DType.INT64, WARM_UP_ROWS, DeviceData::mix);
        ColumnVector probe = DeviceData.words(DType.INT64, 2 * WARM_UP_ROWS, DeviceData::mix);
        Table buildTable = new Table(build);
        Table probeTable = new Table(probe)) {
      for (int run = 0; run < WARM_UP_RUNS; run++) {
        join(device, build, probe).close();
        Theirs.of(probeTable.innerDistinctJoinGatherMaps(buildTable, false)).close();
      }
    }
  }

  private static boolean run(Device device, Case join) {
    long drawn = (long) join.keys * join.missFactor;
    try (ColumnVector build =
            DeviceData.words(
                DType.INT64, join.keys * join.rowsPerKey, row -> join.key(row % join.keys));
        ColumnVector probe =
            DeviceData.words(
                DType.INT64,
                PROBES,
                row -> join.key(Long.remainderUnsigned(DeviceData.mix(~row), drawn)));
        Table buildTable = new Table(build);
        Table probeTable = new Table(probe)) {
      List<Supplier<Theirs>> rivals = new ArrayList<>();
      rivals.add(() -> Theirs.of(probeTable.innerJoinGatherMaps(buildTable, false)));
      rivals.add(
          () -> {
            try (HashJoin table = new HashJoin(buildTable, false)) {
              return Theirs.of(probeTable.innerJoinGatherMaps(table));
            }
          });
      if (join.rowsPerKey == 1) {
        rivals.add(() -> Theirs.of(probeTable.innerDistinctJoinGatherMaps(buildTable, false)));
      }
      double theirs =
          rivals.stream()
              .mapToDouble(rival -> Timing.of(device, RUNS, rival).billionsPerSecond(PROBES))
              .max()
              .orElseThrow();
      double ours =
          Timing.of(device, RUNS, () -> join(device, build, probe)).billionsPerSecond(PROBES);
      boolean agrees;
      try (Ours ourPairs = join(device, build, probe);
          Theirs theirPairs = rivals.get(0).get()) {
        agrees = digest(device, ourPairs).equals(digest(theirPairs));
      }
      System.out.printf(
          Locale.ROOT,
          "%-24s %6.1f G probes/s, cuDF %5.1f, %5.2fx%s%n    %s%n",
          join.name,
          ours,
          theirs,
          ours / theirs,
          agrees ? "" : "  WRONG",
          LaunchProfile.of(device.backend(), timed -> joinOnce(timed, build, probe)));
      return agrees;
    }
  }

  private static void joinOnce(Backend backend, ColumnVector build, ColumnVector probe) {
    try (Device device = new Device(backend)) {
      join(device, build, probe).close();
    }
  }

  private static Ours join(Device device, ColumnVector build, ColumnVector probe) {
    try (Scope scope = new Scope()) {
      JoinTable table =
          scope.own(
              new JoinTable(device, keys(device, build, scope), true, TableGrowth.estimated()));
      Lookup lookup = scope.own(table.find(device, keys(device, probe, scope)));
      PairSource source =
          scope.own(table.pairs(device, lookup, new Pairing(MAX_PAIRS, false, null)));
      List<Pairs> all = new ArrayList<>();
      for (Pairs pairs; (pairs = source.next()) != null; ) {
        all.add(pairs);
      }
      return new Ours(all);
    }
  }

  private static Batch keys(Device device, ColumnVector column, Scope scope) {
    int rows = (int) column.getRowCount();
    return scope.own(new Batch(rows, List.of(scope.own(CudfColumns.wrap(device, column)))));
  }

  private static Digest digest(Theirs maps) {
    int pairs = (int) maps.build.getRowCount();
    try (ColumnView probe = maps.probe.toColumnView(0, pairs);
        ColumnView build = maps.build.toColumnView(0, pairs)) {
      return new Digest(0, 0, 0).plus(probe, build);
    }
  }

  private static Digest digest(Device device, Ours result) {
    Digest digest = new Digest(0, 0, 0);
    for (Pairs pairs : result.pairs) {
      Buffer probeRows = pairs.probeRows();
      try (Scalar zero = Scalar.fromInt(0);
          ColumnVector probe =
              probeRows == null
                  ? ColumnVector.sequence(zero, pairs.size())
                  : ints(device, probeRows);
          ColumnVector build = ints(device, pairs.buildRows())) {
        digest = digest.plus(probe, build);
      }
    }
    return digest;
  }

  private static ColumnVector ints(Device device, Buffer list) {
    DeviceMemoryBuffer copy = DeviceMemoryBuffer.allocate(list.bytes());
    device.backend().copy(copy.getAddress(), list.address(), list.bytes());
    return new ColumnVector(
        DType.INT32, list.bytes() / Integer.BYTES, Optional.of(0L), copy, null, null);
  }
}
