package dev.warpsweep.results;

import dev.warpsweep.model.LaunchResult;
import java.io.Serializable;

/**
 * What a launch does with one buffer.
 *
 * @param writtenBytes the distinct bytes that it and the launches before it have written; 0 if it
 *     writes none itself. Of a sampled launch, an estimate
 */
public record BufferUse(
    String name, long bytes, long writtenBytes, LaunchResult.BufferTraffic traffic)
    implements Serializable {}
