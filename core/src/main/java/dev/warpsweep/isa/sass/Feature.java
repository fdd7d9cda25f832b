package dev.warpsweep.isa.sass;

/**
 * Hardware that only some GPUs have, or that needs a mechanism of its own in a model. An
 * instruction that merely spells common work in one generation's way, as {@code VIADD} and {@code
 * REDG} do, needs none.
 */
public enum Feature {
  SLEEP("sleeping (nanosleep)", 70),
  MATRIX_LOADS("ldmatrix and movmatrix", 75),
  TANH("tanh.approx", 75),
  INT8_TENSOR("8-bit integers on tensor cores", 75),
  INT4_TENSOR("4-bit integers on tensor cores", 75, 89),
  BIT_TENSOR("single bits on tensor cores", 75, 90),
  BFLOAT16("bfloat16 arithmetic", 80),
  TF32("TF32 arithmetic", 80),
  FP64_TENSOR("doubles on tensor cores", 80),
  SPARSE_TENSOR("sparse matrices on tensor cores", 80),
  ASYNC_COPY("asynchronous copies (cp.async)", 80),
  WARP_REDUCTION("warp reductions (redux)", 80),
  ASYNC_BARRIER("barriers in shared memory (mbarrier)", 80),
  FP8("8-bit floats", 89),
  FP8_TENSOR("8-bit floats in mma.sync", 89) {
    /** The generations between have them only in their asynchronous matrix instructions. */
    @Override
    public boolean existsOn(int capability) {
      return capability == 89 || capability >= 120;
    }
  },
  MATRIX_STORES("stmatrix", 90),
  NEWER_ATOMICS("atomics on bfloat16, on vectors of floats and on 128 bits", 90),
  TMA("the tensor memory accelerator (TMA)", 90),
  CLUSTERS("thread block clusters", 90),
  MULTIMEM("memory of several GPUs (multimem)", 90),
  REGISTER_HANDOVER("moving registers between warps (setmaxnreg)", 90),
  WARPGROUP_TENSOR("warpgroup matrix instructions (wgmma)", 90, 90),
  TENSOR_MEMORY("tensor memory (tcgen05)", 100, 110),
  BULK_STORES("bulk and asynchronous stores (st.bulk, st.async)", 100),
  WIDE_ACCESSES("256-bit loads and stores", 100),
  FP4_FP6("4-bit and 6-bit floats", 100),
  SCALED_TENSOR("block-scaled and 4-bit or 6-bit floats in mma.sync", 120);

  private final String description;
  private final int firstCapability;
  private final int lastCapability;

  Feature(String description, int firstCapability) {
    this(description, firstCapability, Integer.MAX_VALUE);
  }

  Feature(String description, int firstCapability, int lastCapability) {
    this.description = description;
    this.firstCapability = firstCapability;
    this.lastCapability = lastCapability;
  }

  public String description() {
    return description;
  }

  /** Whether GPUs of a compute capability have it: 86 stands for 8.6. */
  public boolean existsOn(int capability) {
    return capability >= firstCapability && capability <= lastCapability;
  }
}
