/** Translates the T1 files of Kernel Tuner and KTT, and the Python in them, into workloads. */
package dev.warpsweep.workload.t1;
