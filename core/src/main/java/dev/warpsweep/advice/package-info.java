/** Finds what slows a kernel, names the line and the fix, and prices the fix by a replay. */
package dev.warpsweep.advice;
