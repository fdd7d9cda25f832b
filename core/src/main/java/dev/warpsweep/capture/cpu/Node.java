package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.BasicBlock;
import java.util.List;

/**
 * A basic block, decoded.
 *
 * @param guard the predicate of the lanes that take the ending, or {@link Registers#NONE} for all
 * @param flip all ones if the guard is negated
 * @param next for the lanes that do not take the ending, or come back from it; never used if none
 *     can
 */
record Node(BasicBlock block, List<Step> steps, int guard, int flip, Ending ending, Edge next) {}
