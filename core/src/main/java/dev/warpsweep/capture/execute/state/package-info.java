/** What the warps, blocks and launch hold while a kernel is executed. */
package dev.warpsweep.capture.execute.state;
