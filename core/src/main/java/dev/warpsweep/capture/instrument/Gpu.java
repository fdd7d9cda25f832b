package dev.warpsweep.capture.instrument;

import dev.warpsweep.BadInputException;
import dev.warpsweep.compile.Cubin;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.IntSupplier;
import java.util.function.ObjLongConsumer;
import jcuda.CudaException;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/**
 * A CUDA context, with addresses as plain numbers and failures as exceptions. Threads may share it.
 */
public final class Gpu {
  private static final int STAGING_BYTES = 8 << 20;

  private final CUcontext context;
  private final CUdevice device;
  private final Semaphore stagingTurns = new Semaphore(Runtime.getRuntime().availableProcessors());
  private final ConcurrentLinkedQueue<Pointer> staging = new ConcurrentLinkedQueue<>();

  private Gpu(CUcontext context, CUdevice device) {
    this.context = context;
    this.device = device;
  }

  /**
   * The first GPU that {@code CUDA_VISIBLE_DEVICES} leaves.
   *
   * @throws BadInputException with the reason if there is none
   */
  public static Gpu first() {
    CUdevice device = new CUdevice();
    CUcontext context = new CUcontext();
    try {
      NativeLibrary.load();
      check(JCudaDriver.cuInit(0));
      check(JCudaDriver.cuDeviceGet(device, 0));
      check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device));
    } catch (LinkageError e) {
      throw new BadInputException(
          "no GPU: NVIDIA's driver (libcuda.so.1, x86-64 Linux) does not load", e);
    } catch (CudaException e) {
      throw new BadInputException("no GPU: the driver says " + e.getMessage(), e);
    }
    return new Gpu(context, device);
  }

  /** The context that a program has made current on this thread. */
  public static Gpu current() {
    CUdevice device = new CUdevice();
    CUcontext context = new CUcontext();
    check(JCudaDriver.cuCtxGetDevice(device));
    check(JCudaDriver.cuCtxGetCurrent(context));
    return new Gpu(context, device);
  }

  public String name() {
    byte[] name = new byte[256];
    call(() -> JCudaDriver.cuDeviceGetName(name, name.length, device));
    return new String(name, StandardCharsets.UTF_8).replaceFirst("(?s)\0.*", "");
  }

  /** Such as {@code sm_90}. */
  public String target() {
    return "sm_" + generation();
  }

  /** The number in {@link #target}. */
  public int generation() {
    return 10 * attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        + attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  /** Whether PTX for a target can be assembled for this GPU. */
  public boolean runs(String target) {
    return Cubin.generation(target) <= generation();
  }

  public int sms() {
    return attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  }

  public int threadsPerSm() {
    return attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  }

  /** By a constant of {@link CUdevice_attribute}. */
  public int attribute(int attribute) {
    int[] value = new int[1];
    call(() -> JCudaDriver.cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }

  public long freeBytes() {
    long[] free = new long[1];
    call(() -> JCudaDriver.cuMemGetInfo(free, new long[1]));
    return free[0];
  }

  /** The size that a log keeps to: a sixteenth of the free memory, and at most 2 GiB. */
  long logBytes() {
    return Math.min(freeBytes() / 16, 2L << 30);
  }

  public long allocate(long bytes) {
    CUdeviceptr pointer = new CUdeviceptr();
    call(() -> JCudaDriver.cuMemAlloc(pointer, Math.max(1, bytes)));
    return addressOf(pointer);
  }

  public void free(long address) {
    call(() -> JCudaDriver.cuMemFree(pointer(address)));
  }

  public void zero(long address, long bytes) {
    call(() -> JCudaDriver.cuMemsetD8(pointer(address), (byte) 0, bytes));
  }

  public void copy(long to, long from, long bytes) {
    call(() -> JCudaDriver.cuMemcpy(pointer(to), pointer(from), bytes));
  }

  public void upload(long address, byte[] bytes) {
    upload(address, bytes.length, (piece, at) -> piece.put(bytes, (int) at, piece.remaining()));
  }

  /** {@code source} fills each piece, given its offset. */
  public void upload(long address, long bytes, ObjLongConsumer<ByteBuffer> source) {
    inPieces(
        bytes,
        (host, at, piece) -> {
          source.accept(piece, at);
          call(() -> JCudaDriver.cuMemcpyHtoD(pointer(address + at), host, piece.capacity()));
        });
  }

  /** The bytes, little-endian. */
  public ByteBuffer download(long address, int bytes) {
    ByteBuffer all = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    download(address, bytes, (piece, at) -> all.put(piece));
    return all.flip();
  }

  public int[] downloadWords(long address, int count) {
    int[] words = new int[count];
    download(
        address,
        4L * count,
        (piece, at) -> piece.asIntBuffer().get(words, (int) (at / 4), piece.remaining() / 4));
    return words;
  }

  public void uploadWords(long address, int[] words) {
    upload(
        address,
        4L * words.length,
        (piece, at) -> piece.asIntBuffer().put(words, (int) (at / 4), piece.remaining() / 4));
  }

  public void synchronize() {
    call(JCudaDriver::cuCtxSynchronize);
  }

  /** Makes a call of the driver in this context, on whatever thread. */
  public void call(IntSupplier driverCall) {
    check(JCudaDriver.cuCtxSetCurrent(context));
    check(driverCall.getAsInt());
  }

  public static CUdeviceptr pointer(long address) {
    return new CUdeviceptr().withByteOffset(address);
  }

  /** The number behind a device pointer, which JCuda shows only to subclasses. */
  public static long addressOf(Pointer pointer) {
    return new Pointer(pointer) {
      long address() {
        return getNativePointer() + getByteOffset();
      }
    }.address();
  }

  /** Likewise for a texture or surface object. */
  public static long handleOf(NativePointerObject object) {
    return new NativePointerObject(object) {
      long handle() {
        return getNativePointer();
      }
    }.handle();
  }

  private void download(long address, long bytes, ObjLongConsumer<ByteBuffer> sink) {
    inPieces(
        bytes,
        (host, at, piece) -> {
          call(() -> JCudaDriver.cuMemcpyDtoH(host, pointer(address + at), piece.capacity()));
          sink.accept(piece, at);
        });
  }

  private interface Transfer {
    void move(Pointer host, long offset, ByteBuffer piece);
  }

  /** Copies go through pinned memory, which is several times faster and stalls no collector. */
  private void inPieces(long bytes, Transfer transfer) {
    stagingTurns.acquireUninterruptibly();
    try {
      Pointer host = Objects.requireNonNullElseGet(staging.poll(), this::newStaging);
      for (long at = 0; at < bytes; at += STAGING_BYTES) {
        int length = (int) Math.min(STAGING_BYTES, bytes - at);
        transfer.move(
            host, at, host.getByteBuffer().slice(0, length).order(ByteOrder.LITTLE_ENDIAN));
      }
      staging.add(host);
    } finally {
      stagingTurns.release();
    }
  }

  private Pointer newStaging() {
    Pointer host = new Pointer();
    call(() -> JCudaDriver.cuMemAllocHost(host, STAGING_BYTES));
    return host;
  }

  private static void check(int result) {
    if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      throw new BadInputException(
          "the GPU has too little free memory for the buffers, a copy of them and the log");
    } else if (result != CUresult.CUDA_SUCCESS) {
      throw new CudaException(CUresult.stringFor(result));
    }
  }
}
