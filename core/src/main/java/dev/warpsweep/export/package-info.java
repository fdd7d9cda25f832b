/** Writes results, and the requests behind them, as datasets and in the formats of other tools. */
package dev.warpsweep.export;
