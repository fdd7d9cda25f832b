/** Finds the best variants of a space that is too large to sweep, by sweeping a few at a time. */
package dev.warpsweep.sweep.search;
