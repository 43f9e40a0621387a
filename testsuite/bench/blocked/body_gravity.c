/* Every body of an array of structures attracts every other. */
#include <math.h>

struct body {
  double x, y, z, mass, ax, ay, az;
};

void body_gravity(struct body *bodies, int count) {
  for (int i = 0; i < count; i++) {
    struct body *b = &bodies[i];
    b->ax = b->ay = b->az = 0;
    for (int j = 0; j < count; j++) {
      if (j == i)
        continue;
      double dx = bodies[j].x - b->x, dy = bodies[j].y - b->y, dz = bodies[j].z - b->z;
      double squared = dx * dx + dy * dy + dz * dz;
      double pull = bodies[j].mass / (squared * sqrt(squared));
      b->ax += pull * dx;
      b->ay += pull * dy;
      b->az += pull * dz;
    }
  }
}
