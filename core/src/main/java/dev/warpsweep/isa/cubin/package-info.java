/** Reads a cubin's ELF file: its kernels, their resources and parameters, and its variables. */
package dev.warpsweep.isa.cubin;
