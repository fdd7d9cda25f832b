/**
 * Traces any CUDA program. The recorder in {@code src/main/c} holds back each of its launches while
 * the executor traces it here, asking for just the memory that steers it.
 */
package dev.warpsweep.capture.record;
