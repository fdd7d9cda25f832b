/**
 * The few simple operations that every machine instruction is broken into. Each knows how to run on
 * a warp, and what it does to the strides of its operands.
 */
package dev.warpsweep.capture.execute.operation;
