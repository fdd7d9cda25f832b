/**
 * Executes a kernel's machine code on the JVM and writes its trace. Only what steers an address or
 * a branch is computed, and blocks and loop trips that provably repeat are not executed at all. See
 * docs/cpu-backend.md.
 */
package dev.warpsweep.capture.execute;
