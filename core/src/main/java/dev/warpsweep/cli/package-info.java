/** The commands. Each reads its options, calls the packages that do the work, and prints. */
package dev.warpsweep.cli;
