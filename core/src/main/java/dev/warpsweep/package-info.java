/** What every package may use: the exception for bad input, digests, threads and tables of text. */
package dev.warpsweep;
