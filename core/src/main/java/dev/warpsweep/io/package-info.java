/** Files and their formats. Nothing below this package knows about GPUs. */
package dev.warpsweep.io;
