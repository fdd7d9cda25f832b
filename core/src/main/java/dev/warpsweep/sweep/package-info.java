/**
 * Carries out a plan: compiles variants, hands out their captures and replays, and collects the
 * rows.
 */
package dev.warpsweep.sweep;
