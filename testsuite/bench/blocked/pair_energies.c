/* Indirect loads of two particles, then a Lennard-Jones energy and force. */
struct pair {
  int a, b;
};

void pair_energies(const struct pair *pairs, int count, const double *x, const double *y,
                   const double *z, double sigma2, double *energy, double *force) {
  for (int p = 0; p < count; p++) {
    int a = pairs[p].a, b = pairs[p].b;
    double dx = x[a] - x[b], dy = y[a] - y[b], dz = z[a] - z[b];
    double r2 = dx * dx + dy * dy + dz * dz + 1e-3;
    double s2 = sigma2 / r2, s6 = s2 * s2 * s2;
    energy[p] = 4 * s6 * (s6 - 1);
    force[p] = 24 * s6 * (2 * s6 - 1) / r2;
  }
}
