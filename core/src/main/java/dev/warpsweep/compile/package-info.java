/** Turns a variant's source into machine code with the CUDA toolkit, and caches the result. */
package dev.warpsweep.compile;
