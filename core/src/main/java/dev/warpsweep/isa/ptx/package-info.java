/**
 * Parses PTX: its kernels, their parameters and variables, and the source line of each instruction.
 */
package dev.warpsweep.isa.ptx;
