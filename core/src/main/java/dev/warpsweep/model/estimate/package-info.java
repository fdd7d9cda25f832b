/**
 * Estimates a large launch without replaying all of it. {@link
 * dev.warpsweep.model.estimate.Estimator} is the way in. It counts what follows from addresses
 * alone, finds L2's hits in a pass without time, and times a few waves on a few SMs.
 */
package dev.warpsweep.model.estimate;
