package dev.warpsweep.io.files;

/** The file systems that a program reaches. */
public interface Stores {
  /** The file system of a path or URI. */
  Store store(String location);
}
