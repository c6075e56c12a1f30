package io.gpurhh.internal.expression;

import io.gpurhh.internal.abi.Words;
import io.gpurhh.internal.column.Bitmaps;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.column.ColumnViewStruct;
import io.gpurhh.internal.column.Computed;
import io.gpurhh.internal.column.Gather;
import io.gpurhh.internal.column.Offsets;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.memory.Fraction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Computes any number of columns from a batch in one launch. It holds no device memory. */
public final class Program implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The first guess at the strings that a row makes. A wrong one costs another launch. */
  private static final long ARENA_BYTES_PER_ROW = 32;

  /** Up to this, a program goes to the device in the same copy as the description of a batch. */
  private static final int MOST_INLINE_WORDS = 4096;

  /** The instructions, followed by the constants. */
  private final long[] image;

  private final int length;
  private final List<Output> outputs;
  private final boolean makesBytes;

  /** What a row of the last batch took, so that later ones seldom need a second launch. */
  private transient volatile long lastArenaBytesPerRow;

  /**
   * A result column, which has a validity if it makes nulls or one of these input nodes has one.
   */
  record Output(ColumnType type, boolean makesNulls, List<Integer> nullSources)
      implements Serializable {
    Column allocate(Device device, List<Column> nodes, int rows) {
      boolean nullable =
          makesNulls || nullSources.stream().map(nodes::get).anyMatch(Column::mayHaveNulls);
      return Column.allocate(device, type, rows, nullable);
    }

    /** The kernel leaves an address and a length in place of a row's bytes. */
    long rowBytes() {
      return type == ColumnType.BYTES ? Long.BYTES + Integer.BYTES : type.widthBytes();
    }
  }

  Program(long[] image, int length, List<Output> outputs, boolean makesBytes) {
    this.image = image;
    this.length = length;
    this.outputs = outputs;
    this.makesBytes = makesBytes;
  }

  /** Roughly the device memory that a run takes for each row, apart from the bytes of strings. */
  public long bytesPerRow() {
    return outputs.stream().mapToLong(Output::rowBytes).sum()
        + (makesBytes ? ARENA_BYTES_PER_ROW : 0);
  }

  /**
   * Computes the outputs of so many rows, and waits for the device. The caller closes them. An
   * input that the program only looks into may have other rows.
   *
   * @throws io.gpurhh.internal.column.ColumnTooLargeException if fewer rows are needed
   */
  public List<Computed> run(Device device, List<Computed> inputs, int rows) {
    if (outputs.isEmpty()) {
      return List.of();
    }
    long arenaBytes = makesBytes ? guessArenaBytes(device, rows) : 0;
    while (true) {
      try (Scope scope = new Scope()) {
        Launch launch = new Launch(device, inputs, rows, scope);
        long wanted = launch.start(arenaBytes);
        if (wanted <= arenaBytes) {
          lastArenaBytesPerRow = (wanted + wanted / 8) / Math.max(1, rows);
          return launch.finish();
        }
        // A string that found no room may have led to longer ones, so this can repeat.
        arenaBytes = Math.max(wanted, Math.min(2 * arenaBytes, Column.MAX_BYTES));
      }
    }
  }

  private long guessArenaBytes(Device device, int rows) {
    long asBefore = Math.min(lastArenaBytesPerRow * rows, Fraction.BATCH.of(device.budgetBytes()));
    return Math.min(Math.max(ARENA_BYTES_PER_ROW * rows, asBefore), Column.MAX_BYTES);
  }

  /** One attempt, whose memory the scope owns. */
  private final class Launch {
    private final Device device;
    private final List<Computed> inputs;
    private final int rows;
    private final Scope scope;
    private final List<Column> columns = new ArrayList<>();
    private final List<Buffer> values = new ArrayList<>();
    private final Buffer declined;
    private long[] anyDeclined = {};

    Launch(Device device, List<Computed> inputs, int rows, Scope scope) {
      this.device = device;
      this.inputs = inputs;
      this.rows = rows;
      this.scope = scope;
      declined = scope.own(device.allocateFilled(outputs.size() * Bitmaps.bytesFor(rows), 0));
    }

    /** Runs the kernel, and returns how much of an arena it asked for. */
    long start(long arenaBytes) {
      Words words = new Words();
      Buffer apart =
          image.length > MOST_INLINE_WORDS ? scope.own(device.uploadConstant(image)) : null;
      if (apart == null) {
        Arrays.stream(image).forEach(words::add);
      }
      long declinedInputsAt = words.bytes();
      inputs.forEach(input -> words.add(input.declined() == null ? 0 : input.declined().address()));
      long inputsAt = words.bytes();
      List<Column> roots = inputs.stream().map(Computed::column).toList();
      long outputsAt = words.addAll(Column.nodeViews(roots)).bytes();
      List<Column> nodes = roots.stream().flatMap(Column::nodes).toList();
      for (Output output : outputs) {
        Column column = scope.own(output.allocate(device, nodes, rows));
        Buffer data =
            output.type == ColumnType.BYTES
                ? scope.own(device.allocate((long) Long.BYTES * rows))
                : column.data();
        columns.add(column);
        values.add(data);
        words.add(
            ColumnViewStruct.builder()
                .data(data)
                .validity(column.validity())
                .offsets(column.offsets())
                .type(output.type));
      }
      long countersAt = words.bytes();
      words.add(ProgramCountersStruct.builder());
      outputs.forEach(output -> words.add(0));
      Buffer uploaded = scope.own(device.upload(words));
      Buffer counters = scope.own(uploaded.slice(countersAt, words.bytes() - countersAt));
      // As a column's data, the arena is held to the limit that keeps every length an int.
      Column arena = scope.own(Column.allocate(device, ColumnType.BYTES, 0, false, arenaBytes));
      long base = uploaded.address();
      long code = apart == null ? base : apart.address();
      ArenaStruct memory =
          ArenaStruct.builder()
              .data(arena.data())
              .capacity(arenaBytes)
              .used(counters.address() + ProgramCountersStruct.ARENA_BYTES_AT);
      device.launch(
          Kernels.RUN_PROGRAM,
          rows,
          ProgramParameters.builder()
              .code(code)
              .length(length)
              .constants(code + (long) InstructionStruct.BYTES * length)
              .inputs(base + inputsAt)
              .outputs(base + outputsAt)
              .rows(rows)
              .declinedInputs(base + declinedInputsAt)
              .declined(declined)
              .anyDeclined(counters.address() + ProgramCountersStruct.BYTES)
              .counters(counters)
              .memory(memory));
      long[] found = device.readWords(counters);
      ProgramCountersStruct counts = ProgramCountersStruct.read(found, 0);
      if (counts.anyUnknown() != 0) {
        throw new IllegalStateException(
            "The program has an operation that the kernel does not know");
      }
      anyDeclined = Arrays.copyOfRange(found, found.length - outputs.size(), found.length);
      return counts.arenaBytes();
    }

    List<Computed> finish() {
      Offsets.finish(device, columns, scope);
      for (int i = 0; i < columns.size(); i++) {
        Column column = columns.get(i);
        if (column.type() == ColumnType.BYTES) {
          Gather.bytes(device, values.get(i), column);
        }
      }
      long bitmapBytes = Bitmaps.bytesFor(rows);
      List<Computed> results = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        Buffer bitmap =
            anyDeclined[i] == 0 ? null : scope.own(declined.slice(i * bitmapBytes, bitmapBytes));
        results.add(new Computed(columns.get(i), bitmap));
      }
      return results;
    }
  }
}
