// Cloud-in-cell deposit: a particle adds its charge to the four nodes around it, in one of COPIES meshes.
extern "C" __global__ void charge_deposit(const float2* positions, const float* charges, float* meshes, int count) {
  float* mesh = meshes + blockIdx.x % COPIES * SIDE * SIDE;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    float2 at = positions[i];
    float x = at.x * (SIDE - 2), y = at.y * (SIDE - 2), charge = charges[i];
    int column = x, row = y;
    float right = x - column, down = y - row;
    float* node = mesh + row * SIDE + column;
    atomicAdd(node, charge * (1 - right) * (1 - down));
    atomicAdd(node + 1, charge * right * (1 - down));
    atomicAdd(node + SIDE, charge * (1 - right) * down);
    atomicAdd(node + SIDE + 1, charge * right * down);
  }
}
