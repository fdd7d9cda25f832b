/**
 * What a trace is, in memory: the launches, their code, and what every warp does.
 *
 * <p>A {@link dev.warpsweep.trace.WarpRecorder} takes a warp's steps and requests and folds their
 * loops, a {@link dev.warpsweep.trace.ChunkBuilder} gathers warps into blocks and chunks, and a
 * {@link dev.warpsweep.trace.WarpCursor} gives a warp's steps and requests back. How a script is
 * laid out is known only here and in the store.
 */
package dev.warpsweep.trace;
