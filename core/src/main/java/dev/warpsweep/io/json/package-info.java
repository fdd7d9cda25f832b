/** Maps records to JSON, and seals such files with a digest. */
package dev.warpsweep.io.json;
