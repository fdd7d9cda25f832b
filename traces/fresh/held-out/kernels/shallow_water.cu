// One Lax-Friedrichs step of the shallow-water equations on a torus, in double, with blocks BX cells wide.
// INTERLEAVED keeps a cell's three fields together instead of in planes.
constexpr double REST_DEPTH = 10, GRAVITY = 9.81, COURANT = 0.02;
struct Cell { double depth, flowX, flowY; };
__device__ inline int at(int x, int y, int field) {
  int cell = (y + HEIGHT) % HEIGHT * WIDTH + (x + WIDTH) % WIDTH;
  return INTERLEAVED ? 3 * cell + field : field * WIDTH * HEIGHT + cell;
}
__device__ inline Cell contribution(const double* state, int x, int y, int dx, int dy) {
  x += dx, y += dy;
  Cell cell = {REST_DEPTH + state[at(x, y, 0)], state[at(x, y, 1)], state[at(x, y, 2)]};
  double outflow = dx ? dx * cell.flowX : dy * cell.flowY, speed = outflow / cell.depth;
  double pressure = 0.5 * GRAVITY * cell.depth * cell.depth;
  return {0.25 * cell.depth - COURANT * outflow, 0.25 * cell.flowX - COURANT * (speed * cell.flowX + dx * pressure),
          0.25 * cell.flowY - COURANT * (speed * cell.flowY + dy * pressure)};
}
extern "C" __global__ void shallow_water(const double* __restrict__ state, double* __restrict__ next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  Cell west = contribution(state, x, y, -1, 0), east = contribution(state, x, y, 1, 0);
  Cell north = contribution(state, x, y, 0, -1), south = contribution(state, x, y, 0, 1);
  next[at(x, y, 0)] = west.depth + east.depth + north.depth + south.depth - REST_DEPTH;
  next[at(x, y, 1)] = west.flowX + east.flowX + north.flowX + south.flowX;
  next[at(x, y, 2)] = west.flowY + east.flowY + north.flowY + south.flowY;
}
