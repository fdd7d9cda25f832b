/** A kernel's machine code, compiled for one GPU into the steps that a warp replays. */
package dev.warpsweep.model.program;
