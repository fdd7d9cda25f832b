/** Runs tasks on Spark and reaches Hadoop's file systems. It knows nothing about GPUs. */
package dev.warpsweep.spark;
