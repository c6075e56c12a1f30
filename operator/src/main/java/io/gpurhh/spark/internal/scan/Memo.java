package io.gpurhh.spark.internal.scan;

import java.lang.ref.SoftReference;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Keeps values for as long as the heap has room. */
final class Memo<K, V> {
  private final Map<K, SoftReference<V>> values;

  /** One whose values go with their keys. */
  Memo() {
    values = Collections.synchronizedMap(new WeakHashMap<>());
  }

  /** One that holds on to the keys last used, up to that many. */
  Memo(int mostKeys) {
    values =
        Collections.synchronizedMap(
            new LinkedHashMap<>(mostKeys, 0.75f, true) {
              @Override
              protected boolean removeEldestEntry(Map.Entry<K, SoftReference<V>> eldest) {
                return size() > mostKeys;
              }
            });
  }

  /** No lock is held meanwhile, so two threads may each compute the value. */
  V of(K key, Supplier<V> compute) {
    return of(key, kept -> true, compute);
  }

  /** Likewise, but a value that no longer serves is replaced. */
  V of(K key, Predicate<V> serves, Supplier<V> compute) {
    SoftReference<V> kept = values.get(key);
    V value = kept == null ? null : kept.get();
    if (value == null || !serves.test(value)) {
      value = compute.get();
      values.put(key, new SoftReference<>(value));
    }
    return value;
  }
}
