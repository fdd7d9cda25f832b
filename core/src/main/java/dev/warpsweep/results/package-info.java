/** The rows of a sweep: how a replay becomes one, how they are ranked, and how they are stored. */
package dev.warpsweep.results;
