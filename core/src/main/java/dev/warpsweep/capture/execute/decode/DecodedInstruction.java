package dev.warpsweep.capture.execute.decode;

import dev.warpsweep.capture.execute.operation.MicroOp;
import java.util.List;

/**
 * A machine instruction as operations.
 *
 * @param convergence for a {@code BSYNC}, the register with the lanes that it waits for; else -1
 * @param compared the registers by which it tells groups of lanes apart, if it does
 */
public record DecodedInstruction(List<MicroOp> ops, int convergence, int[] compared) {}
