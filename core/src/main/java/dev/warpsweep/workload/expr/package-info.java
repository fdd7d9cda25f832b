/**
 * Arithmetic over named values, as workloads, sweep files and filters write it: one syntax tree,
 * its operators, and a parser for its C spelling.
 */
package dev.warpsweep.workload.expr;
