/**
 * The two instruction sets of an NVIDIA GPU: PTX, which is portable, and SASS, which the GPU runs.
 */
package dev.warpsweep.isa;
