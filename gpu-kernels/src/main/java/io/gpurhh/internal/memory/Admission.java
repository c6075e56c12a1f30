package io.gpurhh.internal.memory;

import io.gpurhh.internal.device.DeviceException;
import io.gpurhh.internal.device.IdleBlocks;
import io.gpurhh.internal.device.Resource;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * Divides device memory into equal shares, and lets a task in when as many as it wants are free, in
 * order of arrival. A task has shares only while it holds memory, so none waits while holding any.
 */
public final class Admission implements Resource {
  /** More tasks than this add no throughput on one card. */
  private static final int MAX_SHARES = 16;

  /** With n shares, each has at least n * n times this: memory buys both more and larger ones. */
  private static final long SHARE_STEP_BYTES = 6L << 20;

  /** How long all the tasks that have shares may stand still before that counts as a deadlock. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** No wait is longer, so that a task notices a kill that comes without an interruption. */
  private static final long POLL_MILLIS = 100;

  /** A task pauses for 1 ms, 2 ms and so on up to the poll, 4 s in all, before it gives up. */
  private static final int MAX_PAUSES = 46;

  private final Deque<Claim> queue = new ArrayDeque<>();
  private final Map<Claim, Thread> holders = new ConcurrentHashMap<>();
  private final IdleBlocks idleBlocks =
      new IdleBlocks(() -> Fraction.COMMON_IDLE_BLOCKS.of(limitBytes()));
  private volatile long limitBytes;
  private volatile int shares;
  private volatile LongSupplier commonBytes = () -> 0;
  private volatile Evictable firstGuest = Evictable.NONE;
  private volatile Evictable guest = Evictable.NONE;
  private volatile boolean closed;

  private int freeShares;

  /** As many shares as suit that much memory. */
  public Admission(long limitBytes) {
    this(limitBytes, sharesFor(limitBytes));
  }

  /** That many shares, and at least one. */
  public Admission(long limitBytes, int shares) {
    this.limitBytes = limitBytes;
    this.shares = Math.max(1, shares);
    freeShares = this.shares;
  }

  private static int sharesFor(long limitBytes) {
    double root = Math.cbrt((double) limitBytes / SHARE_STEP_BYTES);
    return (int) Math.max(1, Math.min(MAX_SHARES, root));
  }

  public long limitBytes() {
    return limitBytes;
  }

  /** What tasks have left for later ones. Whoever made this clears them after the last task. */
  public IdleBlocks idleBlocks() {
    return idleBlocks;
  }

  /** Divides another amount. Tasks keep their shares, which change in size at once. */
  public synchronized void resize(long newLimitBytes) {
    int newShares = sharesFor(newLimitBytes);
    freeShares += newShares - shares;
    shares = newShares;
    limitBytes = newLimitBytes;
    notifyAll();
  }

  /** Shrinks the shares by memory that all tasks use and none owns. */
  public void setAside(LongSupplier bytes) {
    commonBytes = bytes;
  }

  /** Lets {@code newGuest} fill {@link #unusedBytes}, and evicts it as that shrinks. */
  public void lendUnusedFirstTo(Evictable newGuest) {
    firstGuest = newGuest;
  }

  /** Likewise with {@link #guestBytes}. This guest gives way before the first. */
  public void lendUnusedTo(Evictable newGuest) {
    guest = newGuest;
  }

  /**
   * What no one holds or has asked for, less a margin. It goes by use and not by shares, since busy
   * tasks have all the shares and seldom fill them. cuDF allocates unseen, within what was asked.
   */
  public long unusedBytes() {
    long claimedBytes = commonBytes.getAsLong() + Fraction.KEPT_FREE.of(limitBytes);
    for (Claim holder : holders.keySet()) {
      claimedBytes += Math.max(holder.usedBytes.getAsLong(), holder.wantedBytes);
    }
    return Math.max(0, limitBytes - claimedBytes);
  }

  /** What the first guest leaves of {@link #unusedBytes}. */
  public long guestBytes() {
    return Math.max(0, unusedBytes() - firstGuest.evictableBytes());
  }

  /** Evicts what is in the way of an allocation of {@code bytes}. */
  public void makeRoom(long bytes) {
    if (hasGuests()) {
      long roomBytes = unusedBytes() - bytes;
      guest.evictDownTo(roomBytes - firstGuest.evictableBytes());
      firstGuest.evictDownTo(roomBytes);
    }
  }

  /** Evicts what is in the way of the first guest, which has grown. */
  public void makeRoomForFirstGuest() {
    guest.evictDownTo(guestBytes());
  }

  /** Evicts all that can be, and says whether there was any. */
  boolean evictAll() {
    boolean isAny = hasGuests();
    guest.evictDownTo(0);
    firstGuest.evictDownTo(0);
    return isAny;
  }

  private boolean hasGuests() {
    return guest.evictableBytes() > 0 || firstGuest.evictableBytes() > 0;
  }

  /** Refuses every later allocation, and those that wait. */
  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private synchronized void admit(Claim claim) throws InterruptedException {
    claim.stillSinceNanos = System.nanoTime();
    queue.add(claim);
    try {
      while (!closed
          && !(claim.equals(queue.peek()) && (freeShares >= claim.wanted() || isStuck(claim)))) {
        wait(POLL_MILLIS);
        claim.stopIfKilled.run();
      }
      if (closed) {
        throw new DeviceException("The executor is stopping");
      }
      take(claim, claim.wanted());
    } finally {
      queue.remove(claim);
      notifyAll();
    }
  }

  /**
   * Whether every task with a share has been waiting, and allocating nothing, for a while. Spark
   * makes tasks wait for execution memory, cached blocks and barriers, which a task in the queue
   * may hold up. So the first is then let in, although no share is free.
   */
  private boolean isStuck(Claim first) {
    boolean moved = false;
    for (Map.Entry<Claim, Thread> holder : holders.entrySet()) {
      Thread.State state = holder.getValue().getState();
      moved |=
          holder.getKey().hasAllocated.getAndSet(false)
              || state == Thread.State.RUNNABLE
              || state == Thread.State.BLOCKED;
    }
    if (moved) {
      first.stillSinceNanos = System.nanoTime();
    }
    return System.nanoTime() - first.stillSinceNanos >= PATIENCE.toNanos();
  }

  private synchronized boolean takeSpare(Claim claim, int count) {
    boolean isSpare = freeShares >= count && queue.isEmpty();
    if (isSpare) {
      take(claim, count);
    }
    return isSpare;
  }

  private synchronized boolean hasOtherHolder(Claim claim) {
    return holders.size() > (holders.containsKey(claim) ? 1 : 0);
  }

  private long shareBytes() {
    return Math.max(Fraction.LEAST_FOR_TASKS.of(limitBytes), limitBytes - commonBytes.getAsLong())
        / shares;
  }

  private void take(Claim claim, int count) {
    freeShares -= count;
    claim.held.addAndGet(count);
    holders.put(claim, Thread.currentThread());
  }

  private synchronized void release(Claim claim) {
    freeShares += claim.held.getAndSet(0);
    holders.remove(claim);
    notifyAll();
  }

  private static DeviceException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new DeviceException("Interrupted while waiting for device memory", cause);
  }

  /** One owner's claim to shares. */
  final class Claim implements Resource {
    private final AtomicInteger held = new AtomicInteger();
    private final AtomicBoolean hasAllocated = new AtomicBoolean();
    private final Runnable stopIfKilled;
    private volatile LongSupplier usedBytes = () -> 0;
    private volatile long wantedBytes;
    private long stillSinceNanos;
    private boolean hasCompany;

    Claim(Runnable stopIfKilled) {
      this.stopIfKilled = stopIfKilled;
    }

    /** Says where to learn how much memory the owner holds. */
    void measureBy(LongSupplier bytes) {
      usedBytes = bytes;
    }

    private int wanted() {
      return (int) Math.min(shares, Math.max(0, wantedBytes - 1) / shareBytes() + 1);
    }

    /** Waits for the shares that the owner wants, unless it has some. */
    void ensure() {
      if (held.get() == 0 || closed) {
        try {
          admit(this);
        } catch (InterruptedException e) {
          throw interrupted(e);
        }
      }
      hasAllocated.lazySet(true);
    }

    /**
     * After {@code failures} allocations in a row that were within the budget, says whether to try
     * again. Another task has then overdrawn its share, which seldom lasts for a whole batch.
     */
    boolean pause(int failures) {
      // The other task may have left since the allocation failed, which is worth one more try.
      boolean hadCompany = failures == 1 || hasCompany;
      hasCompany = hasOtherHolder(this);
      boolean mayHelp = failures <= MAX_PAUSES && (hadCompany || hasCompany);
      try {
        Thread.sleep(mayHelp ? Math.min(POLL_MILLIS, (1L << failures) / 2) : 0);
      } catch (InterruptedException e) {
        throw interrupted(e);
      }
      return mayHelp;
    }

    /** Takes one more share, if one is free and no task waits for it. */
    boolean tryWiden() {
      return takeSpare(this, 1);
    }

    /** From now on wants enough shares for {@code bytes}. One that has too few takes spare ones. */
    void want(long bytes) {
      if (bytes > wantedBytes) {
        wantedBytes = bytes;
      }
      int missing = wanted() - held.get();
      if (held.get() > 0 && missing > 0) {
        takeSpare(this, missing);
      }
    }

    long budgetBytes() {
      int count = held.get();
      return shareBytes() * (count > 0 ? count : wanted());
    }

    long largestBudgetBytes() {
      return shareBytes() * shares;
    }

    /** Gives the shares back. The claim can be used again. */
    @Override
    public void close() {
      release(this);
    }
  }
}
