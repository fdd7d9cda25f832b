/** Works out from the command line and its files which variant runs on which hardware. */
package dev.warpsweep.sweep.plan;
