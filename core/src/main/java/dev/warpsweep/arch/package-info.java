/** GPUs as data: the keys that describe one, and the reader of the files that give their values. */
package dev.warpsweep.arch;
