import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;

import dev.warpsweep.api.Tracer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/**
 * An ordinary JCuda program, traced by putting "tracer." before some of its calls.
 *
 * <pre>
 * nvcc -ptx -lineinfo spmv.cu
 * java -cp warpsweep.jar Spmv.java spmv.ptx spmv-trace
 * </pre>
 */
public class Spmv {
  private static final int ROWS = 100_000;
  private static final int BLOCK = 128;

  public static void main(String[] args) {
    Random random = new Random(0);
    int[] starts = new int[ROWS + 1];
    Arrays.setAll(starts, row -> row == 0 ? 0 : starts[row - 1] + random.nextInt(12));
    int[] columns = random.ints(starts[ROWS], 0, ROWS).toArray();
    float[] x = new float[ROWS];
    for (int row = 0; row < ROWS; row++) {
      x[row] = row % 7;
    }

    JCudaDriver.setExceptionsEnabled(true);
    cuInit(0);
    CUdevice device = new CUdevice();
    cuDeviceGet(device, 0);
    CUcontext context = new CUcontext();
    cuCtxCreate(context, 0, device);
    Pointer pinnedY = new Pointer();
    cuMemAllocHost(pinnedY, 4L * ROWS);

    try (Tracer tracer = new Tracer(Path.of(args[1]))) {
      CUmodule module = new CUmodule();
      tracer.cuModuleLoad(module, args[0]);
      CUfunction multiply = new CUfunction();
      tracer.cuModuleGetFunction(multiply, module, "multiply");
      CUfunction scale = new CUfunction();
      tracer.cuModuleGetFunction(scale, module, "scale");

      Pointer rows = Pointer.to(new int[] {ROWS});
      Pointer dStarts = upload(tracer, "starts", Pointer.to(starts), 4L * starts.length);
      Pointer dColumns = upload(tracer, "columns", Pointer.to(columns), 4L * columns.length);
      Pointer dX = upload(tracer, "x", Pointer.to(x), 4L * ROWS);
      CUdeviceptr dY = new CUdeviceptr();
      tracer.cuMemAlloc(dY, 4L * ROWS);
      tracer.name(dY, "y");

      int blocks = (ROWS + BLOCK - 1) / BLOCK;
      Pointer first = Pointer.to(rows, dStarts, dColumns, dX, Pointer.to(dY));
      tracer.cuLaunchKernel(multiply, blocks, 1, 1, BLOCK, 1, 1, 0, null, first, null);
      Pointer second = Pointer.to(rows, Pointer.to(new float[] {2}), Pointer.to(dY));
      tracer.cuLaunchKernel(scale, blocks, 1, 1, BLOCK, 1, 1, 0, null, second, null);
      tracer.cuMemcpyDtoH(pinnedY, dY, 4L * ROWS);
    }

    FloatBuffer y = pinnedY.getByteBuffer().order(ByteOrder.nativeOrder()).asFloatBuffer();
    for (int row = 0; row < ROWS; row++) {
      int sum = Arrays.stream(columns, starts[row], starts[row + 1]).map(at -> at % 7).sum();
      if (y.get(row) != 2 * sum) {
        throw new AssertionError("row " + row + " is " + y.get(row) + ", expected " + 2 * sum);
      }
    }
    cuCtxDestroy(context);
    System.out.println("All " + ROWS + " rows are right. The trace is in " + args[1]);
  }

  /** Returns the buffer as a kernel parameter. */
  private static Pointer upload(Tracer tracer, String name, Pointer data, long bytes) {
    CUdeviceptr buffer = new CUdeviceptr();
    tracer.cuMemAlloc(buffer, bytes);
    tracer.name(buffer, name);
    tracer.cuMemcpyHtoD(buffer, data, bytes);
    return Pointer.to(buffer);
  }
}
