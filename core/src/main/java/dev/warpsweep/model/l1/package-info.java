/** An SM's own memory: coalescing, the shared banks, L1 and the constant cache. */
package dev.warpsweep.model.l1;
