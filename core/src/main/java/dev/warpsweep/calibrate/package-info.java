/** Measures the GPU at hand with small kernels, and writes its architecture file. */
package dev.warpsweep.calibrate;
