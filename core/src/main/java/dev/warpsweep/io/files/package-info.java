/** File systems, and the folders that warpsweep writes: output, caches and temporary ones. */
package dev.warpsweep.io.files;
