// Linear fetches FX and FY 1024ths of a texel away from its centre.
extern "C" __global__ void centres(cudaTextureObject_t t, float* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float s = 0;
  for (int k = 0; k < 8; k++) s += tex2D<float>(t, x + 0.5f + k + FX / 1024.f, y + 0.5f + k + FY / 1024.f);
  out[y * 1024 + x] = s;
}
