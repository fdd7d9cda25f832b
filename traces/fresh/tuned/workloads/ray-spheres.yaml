kernel: ray_spheres
source: ../kernels/ray_spheres.cu
params:
  WIDTH: 1280
  HEIGHT: 768
  SPHERES: 80
  SPACE: [0, 1, 2]
  RAYS: [2, 8]
grid: [WIDTH / 16, HEIGHT / (8 * RAYS)]
block: [16, 8]
args:
- {name: spheres, type: float32, count: 4 * SPHERES, fill: random, seed: 99}
- {name: colours, type: uint8, count: 4 * (SPHERES + 1), fill: random, seed: 30, max: 256}
- {name: image, type: uint8, count: 4 * WIDTH * HEIGHT}
constants:
- {name: constantSpheres, type: float32, count: 4 * SPHERES, fill: random, seed: 99}
