/**
 * The tags of a sectored, set-associative cache, and its replacement policies. L1, L2 and the
 * constant caches are built on it. It knows nothing of time.
 */
package dev.warpsweep.cache;
