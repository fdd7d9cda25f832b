/** Reads the YAML files that users write, and keeps each value's line for error messages. */
package dev.warpsweep.io.yaml;
