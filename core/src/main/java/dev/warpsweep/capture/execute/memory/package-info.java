/**
 * The memory that an executed kernel sees. Only values that steer an address or a branch are ever
 * stored or loaded, and {@link Writers} finds out which those are.
 */
package dev.warpsweep.capture.execute.memory;
