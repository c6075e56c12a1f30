package io.gpurhh.internal.aggregate;

import io.gpurhh.internal.aggregate.Accumulator.Operation;
import io.gpurhh.internal.column.Bitmaps;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Scope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The words of each group's state, in order. A layout has only the words that the data has needed
 * so far, and an exact sum's digits lie side by side with no gap.
 */
record StateLayout(List<Accumulator> accumulators, List<StatePart> words) {

  /** A layout with no words yet. */
  StateLayout(List<Accumulator> accumulators) {
    this(accumulators, List.of());
  }

  /** A layout that has these words too. */
  StateLayout with(Collection<StatePart> more) {
    TreeSet<StatePart> all = new TreeSet<>(words);
    all.addAll(more);
    for (StatePart word : List.copyOf(all)) {
      StatePart next = all.higher(word);
      if (next != null && next.accumulator() == word.accumulator() && isDigit(next)) {
        for (int digit = word.part() + 1; digit < next.part(); digit++) {
          all.add(new StatePart(word.accumulator(), digit));
        }
      }
    }
    return new StateLayout(accumulators, List.copyOf(all));
  }

  int stride() {
    return words.size();
  }

  /**
   * The stride for states that are updated at random. One more word keeps each state within whole
   * sectors of the cache, of four words: on an H200, a sum of three digits was then 13% faster.
   */
  int paddedStride() {
    return stride() % 4 == 3 ? stride() + 1 : stride();
  }

  /** Negative if there is no such word. */
  int indexOf(StatePart word) {
    return Collections.binarySearch(words, word);
  }

  private boolean isDigit(StatePart word) {
    return accumulators.get(word.accumulator()).kind().hasDigits() && word.part() < StatePart.FLAGS;
  }

  /**
   * The state columns, owned by {@code scope}, of some groups whose words are in {@code states}.
   */
  NavigableMap<StatePart, Column> emit(
      Device device, Buffer states, long firstGroup, int groups, Scope scope) {
    return new Emitter(device, states, stride(), firstGroup, groups, scope).emit();
  }

  /** Likewise, for states that lie {@link #paddedStride} apart. */
  NavigableMap<StatePart, Column> emitPadded(
      Device device, Buffer states, long firstGroup, int groups, Scope scope) {
    return new Emitter(device, states, paddedStride(), firstGroup, groups, scope).emit();
  }

  private final class Emitter {
    private final Device device;
    private final int strideWords;
    private final long firstAddress;
    private final int groups;
    private final Scope scope;
    private final NavigableMap<StatePart, Column> columns = new TreeMap<>();

    Emitter(
        Device device, Buffer states, int strideWords, long firstGroup, int groups, Scope scope) {
      this.device = device;
      this.strideWords = strideWords;
      this.firstAddress = states.address() + Long.BYTES * firstGroup * strideWords;
      this.groups = groups;
      this.scope = scope;
    }

    NavigableMap<StatePart, Column> emit() {
      List<StatePart> carries = new ArrayList<>();
      boolean hasDigits = words.stream().anyMatch(StateLayout.this::isDigit);
      long flagBytes = hasDigits ? (long) Long.BYTES * accumulators.size() : 0;
      Buffer carried = scope.own(device.allocateFilled(flagBytes, 0));
      int next = 0;
      while (next < stride()) {
        int first = next;
        int accumulator = words.get(first).accumulator();
        Buffer validity = validity(accumulator);
        while (next < stride()
            && words.get(next).accumulator() == accumulator
            && isDigit(words.get(next))) {
          next++;
        }
        if (next > first) {
          carries.add(emitDigits(first, next - first, validity, carried));
        }
        for (; next < stride() && words.get(next).accumulator() == accumulator; next++) {
          if (words.get(next).part() != StatePart.PRESENCE) {
            emitValue(next, validity);
          }
        }
      }
      // Keeping unused carries would add a digit at every merge.
      long[] used = device.readWords(carried);
      carries.stream().filter(carry -> used[carry.accumulator()] == 0).forEach(columns::remove);
      return columns;
    }

    private WordColumnStruct wordColumn(int word) {
      return WordColumnStruct.builder()
          .first(firstAddress + (long) Long.BYTES * word)
          .strideWords(strideWords)
          .rows(groups);
    }

    private @Nullable Buffer validity(int accumulator) {
      int word = indexOf(new StatePart(accumulator, StatePart.PRESENCE));
      if (word < 0) {
        return null;
      }
      Buffer validity = scope.own(device.allocate(Bitmaps.bytesFor(groups)));
      device.launch(
          Kernels.EMIT_VALIDITY,
          groups,
          EmitValidityParameters.builder().words(wordColumn(word)).validity(validity));
      return validity;
    }

    private void emitValue(int word, @Nullable Buffer validity) {
      StatePart part = words.get(word);
      Accumulator accumulator = accumulators.get(part.accumulator());
      Operation kind = accumulator.kind();
      ColumnType type;
      if (part.part() == StatePart.FLAGS) {
        type = ColumnType.INT32;
      } else if (kind == Operation.COUNT || kind == Operation.WRAPPING_SUM) {
        type = ColumnType.INT64;
      } else {
        type = accumulator.types().get(0).root();
      }
      Column column = scope.own(Column.allocate(device, type, groups, false));
      device.launch(
          Kernels.EMIT_VALUES,
          groups,
          EmitValueParameters.builder()
              .words(wordColumn(word))
              .kind(Contribution.ofValue(kind))
              .target(column.view()));
      columns.put(part, scope.own(column.withValidity(validity)));
    }

    /** Returns the part that holds the last carry. */
    private StatePart emitDigits(int first, int digits, @Nullable Buffer validity, Buffer carried) {
      StatePart lowest = words.get(first);
      long paddedRows = (groups + 3L) & -4;
      Buffer all = scope.own(device.allocate(Integer.BYTES * paddedRows * (digits + 1)));
      long flag = carried.address() + (long) Long.BYTES * lowest.accumulator();
      device.launch(
          Kernels.EMIT_DIGITS,
          groups,
          EmitDigitParameters.builder()
              .words(wordColumn(first))
              .digits(digits)
              .targets(all)
              .targetStride(paddedRows)
              .carried(flag));
      for (int i = 0; i <= digits; i++) {
        try (Buffer data =
            all.slice(Integer.BYTES * paddedRows * i, (long) Integer.BYTES * groups)) {
          columns.put(
              new StatePart(lowest.accumulator(), lowest.part() + i),
              scope.own(new Column(ColumnType.INT32, groups, data, validity, null)));
        }
      }
      return new StatePart(lowest.accumulator(), lowest.part() + digits);
    }
  }
}
