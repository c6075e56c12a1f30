package io.gpurhh.internal.device;

import java.util.IdentityHashMap;

/**
 * Large arrays that an owner uploads for every batch, such as a Bloom filter, kept in staging
 * memory. On the device they would hold the owner's share of it between batches.
 */
final class StagedConstants implements Resource {
  private static final long MOST_BYTES = 16 << 20;

  private final Device device;
  private final IdentityHashMap<long[], HostBuffer> byArray = new IdentityHashMap<>();
  private final Scope owned = new Scope();
  private long bytes;

  StagedConstants(Device device) {
    this.device = device;
  }

  /** Starts copying the words, which never change, into {@code target}. */
  void upload(long[] words, Buffer target) {
    HostBuffer staged = byArray.get(words);
    if (staged == null) {
      if (bytes + target.bytes() > MOST_BYTES) {
        close();
      }
      staged = owned.own(device.allocateHost(Math.toIntExact(target.bytes())));
      staged.view().asLongBuffer().put(words);
      byArray.put(words, staged);
      bytes += target.bytes();
    }
    // The last batch's copy has long ended, and this forgets it.
    staged.address();
    staged.uploadTo(0, target, 0, target.bytes());
  }

  /** It can be used again. */
  @Override
  public void close() {
    byArray.clear();
    bytes = 0;
    owned.close();
  }
}
