/** Traces the launches of a JCuda program from inside that program. */
package dev.warpsweep.api;
