/** Traffic over the host's bus: copies, and the migration of managed pages. */
package dev.warpsweep.model.host;
