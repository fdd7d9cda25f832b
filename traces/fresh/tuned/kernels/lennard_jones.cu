// Lennard-Jones forces in double precision. An atom's list gives its neighbours as distances in the array.
extern "C" __global__ void lennard_jones(const double* __restrict__ positions, const int* __restrict__ lists,
                                         double* __restrict__ forces, int atoms, int neighbours) {
  int atom = blockIdx.x * blockDim.x + threadIdx.x;
  double own[3], force[3] = {};
  for (int axis = 0; axis < 3; axis++) own[axis] = positions[axis * atoms + atom];
#pragma unroll 2
  for (int n = 0; n < neighbours; n++) {
    int other = atom + 1 + lists[TRANSPOSED ? n * atoms + atom : atom * neighbours + n];
    if (other >= atoms) other -= atoms;
    double apart[3], squared = 0.01;
    for (int axis = 0; axis < 3; axis++) {
      apart[axis] = own[axis] - positions[axis * atoms + other];
      squared += apart[axis] * apart[axis];
    }
    double inverse2 = 1 / squared, inverse6 = inverse2 * inverse2 * inverse2;
    double strength = 24 * inverse2 * inverse6 * (2 * inverse6 - 1);
    for (int axis = 0; axis < 3; axis++) force[axis] += strength * apart[axis];
  }
  for (int axis = 0; axis < 3; axis++) forces[axis * atoms + atom] = force[axis];
}
