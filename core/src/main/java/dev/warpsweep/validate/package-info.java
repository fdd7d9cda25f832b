/** Scores predictions against measurements from a real GPU. */
package dev.warpsweep.validate;
