/**
 * Reads and writes flat tables as Parquet, without Hadoop, and writes them as CSV and JSON lines.
 */
package dev.warpsweep.io.parquet;
