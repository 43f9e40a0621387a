/* The sign of the velocity chooses which neighbour a flux comes from. */
void donor_cell(int faces, double *restrict flux, const double *restrict speed,
                const double *restrict density) {
  for (int f = 1; f < faces; f++) {
    int donor = speed[f] > 0.0 ? f - 1 : f;
    flux[f] = speed[f] * density[donor];
  }
}
