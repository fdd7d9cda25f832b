/** Breaks each machine instruction into the operations that the executor runs. */
package dev.warpsweep.capture.execute.decode;
