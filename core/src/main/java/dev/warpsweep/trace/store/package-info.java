/** Traces on disk: a manifest and Parquet tables, written as a stream and checked when read. */
package dev.warpsweep.trace.store;
