/**
 * Makes the trace of a compiled variant on either back end, chooses the sample of a large launch,
 * and keeps traces in a cache.
 */
package dev.warpsweep.capture;
