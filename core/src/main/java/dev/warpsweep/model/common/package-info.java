/**
 * What every part of the model uses: time in ticks, units that queue their work, masks of sectors,
 * the facts of a launch, and the counts and listener that a replay reports to.
 */
package dev.warpsweep.model.common;
