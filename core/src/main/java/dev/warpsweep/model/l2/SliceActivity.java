package dev.warpsweep.model.l2;

/** How long the units of an L2 slice, and the DRAM behind it, worked in a launch. */
public record SliceActivity(
    long ingressTicks,
    long egressTicks,
    long tagTicks,
    long fabricTicks,
    long atomicTicks,
    long dramTicks,
    long hostBusTicks) {}
