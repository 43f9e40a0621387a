/* Points move in a space whose few dimensions are counted at run time. */
struct cloud {
  int count, dims;
  double *position, *velocity;
};

void drift_points(struct cloud *c, double dt) {
  for (int p = 0; p < c->count; p++) {
    double *x = &c->position[p * c->dims];
    const double *v = &c->velocity[p * c->dims];
    for (int d = 0; d < c->dims; d++)
      x[d] += dt * v[d];
  }
}
