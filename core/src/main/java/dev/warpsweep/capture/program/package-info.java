/** A variant bound to its machine code: what both back ends need to know before they run it. */
package dev.warpsweep.capture.program;
