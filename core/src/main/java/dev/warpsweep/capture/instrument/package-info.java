/**
 * Captures on a GPU through JCuda. It rewrites the PTX so that warps log their paths and addresses,
 * and has the log lowered to a trace. A launch that cannot be lowered exactly goes to the executor.
 */
package dev.warpsweep.capture.instrument;
