package dev.warpsweep.results;

import dev.warpsweep.model.LaunchResult;
import java.io.Serializable;

/**
 * What a launch does with one buffer.
 *
 * @param writtenBytes the distinct bytes that it and the launches before it have written; 0 if it
 *     writes none itself. Of a sampled launch, an estimate
 * @param writtenEvenly whether that is exact, or comes from a sample whose blocks all write as much
 *     and none the same bytes
 * @param readBytes the distinct bytes that it and the launches before it have loaded; 0 if that is
 *     not known so closely
 * @param readSectors the sectors that hold those
 */
public record BufferUse(
    String name,
    long bytes,
    long writtenBytes,
    boolean writtenEvenly,
    long readBytes,
    long readSectors,
    LaunchResult.BufferTraffic traffic)
    implements Serializable {}
