/** Explains results to a reader, as HTML, Markdown and JSON, and compares two sweeps. */
package dev.warpsweep.report;
