/** The list of other tools' trace formats that can be imported. */
package dev.warpsweep.interop;
