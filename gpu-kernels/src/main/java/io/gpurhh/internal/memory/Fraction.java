package io.gpurhh.internal.memory;

/** Every fixed fraction of memory that something may take. */
public enum Fraction {
  // Of a task's budget.

  /** A batch. An operator holds its input, its output and working memory; a task runs several. */
  BATCH(1, 8),
  /** A batch that comes back from being set aside, while others may have taken its room. */
  RELOADED_BATCH(1, 16),
  /** What stays free for the work of spilling, and for what a forecast of growth misses. */
  MARGIN(1, 8),
  /** What an operator may use however much the task's other operators hold. */
  LEAST_ROOM(1, 16),
  /** Freed blocks that are kept for reuse. */
  IDLE_BLOCKS(1, 16),
  /** An aggregate's table between batches, if it is free to be flushed. */
  FLUSHABLE_TABLE(1, 4),
  /** A batch of states on their way to a table of another layout. */
  MIGRATION_BATCH(1, 12),
  /** A table that has more slots than it needs, so that lookups are shorter. */
  SPARSE_TABLE(1, 32),
  /** Decoding a row group, which is done whole. The operators above need as much again. */
  ROW_GROUP(1, 2),
  /** The same, for a task that holds memory and so cannot wait for a larger budget. */
  LARGEST_ROW_GROUP(5, 8),
  /** Encoding a row group, apart from its rows. */
  ENCODING(1, 4),

  // Of what is free of a task's budget.

  /** One step of work on some rows. The rest is for the operators that take its result. */
  STEP(1, 2),
  /** Building a join's side. The rest is for the batches that flow through, and those above. */
  BUILD(1, 2),
  /** A run of rows, with what sorting it or computing windows over it is expected to take. */
  RUN(1, 2),
  /** What computing windows may really take, before the run is split. */
  WINDOW(7, 8),
  /** A batch that an aggregate emits, which is copied a few times on its way off the device. */
  EMITTED_BATCH(1, 5),

  // Of what building a join's side may take.

  /** Some of a side that does not fit, while the other side is read through. */
  PARTIAL_BUILD(1, 2),
  /** A batch of such a side, so that a partial build overshoots by little. */
  PARTIAL_BUILD_BATCH(1, 8),

  // Of what a run may take.
  /** A batch that is added to it, so that it overshoots by little. */
  RUN_BATCH(1, 8),

  // Of the executor's device memory.

  /** The tables of broadcasts that are in use, and the building of another. */
  BROADCASTS_IN_USE(1, 3),
  /** The tables of broadcasts that no task is using. */
  UNUSED_BROADCASTS(1, 16),
  /** The blocks of finished map tasks. */
  KEPT_SHUFFLES(1, 3),
  /** What those and hot columns leave free, for allocations that race or that cuDF makes unseen. */
  KEPT_FREE(1, 8),
  /** Freed blocks that are kept for later tasks. They take a part of that. */
  COMMON_IDLE_BLOCKS(1, 32),
  /** What tasks divide however much those tables hold. */
  LEAST_FOR_TASKS(1, 4),

  // Of the heap that Spark manages.

  /** All spills together, since Spark cannot evict them. */
  SPILLS_ON_HEAP(1, 4),

  // Of the whole heap.
  /** What describes the blocks of map tasks that are kept on the device. */
  KEPT_BLOCK_LISTS(1, 32);

  private final int numerator;
  private final int denominator;

  Fraction(int numerator, int denominator) {
    this.numerator = numerator;
    this.denominator = denominator;
  }

  public long of(long bytes) {
    return bytes / denominator * numerator;
  }

  /** The amount of which {@code bytes} is this fraction. */
  public long wholeFor(long bytes) {
    return bytes * denominator / numerator;
  }
}
