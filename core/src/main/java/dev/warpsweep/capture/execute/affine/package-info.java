/**
 * Proves that blocks and loop trips repeat one another at an offset, so that only one of each kind
 * need be executed.
 *
 * <p>Beside its value, a register then has a stride along each dimension: how much it changes from
 * one block, or one trip, to the next. Every operation that is not linear narrows an {@link
 * IndexBox} to the blocks and trips over which it still acts linearly, and over which each
 * comparison comes out the same. What is left of the box at the end needs no execution.
 */
package dev.warpsweep.capture.execute.affine;
