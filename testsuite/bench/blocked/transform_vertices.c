/* A small array of fixed size is declared for each vertex. */
void transform_vertices(float (*out)[3], float (*in)[3], float matrix[4][4], int count) {
  for (int v = 0; v < count; v++) {
    float clip[4];
    for (int r = 0; r < 4; r++) {
      clip[r] = matrix[r][3];
      for (int c = 0; c < 3; c++)
        clip[r] += matrix[r][c] * in[v][c];
    }
    for (int c = 0; c < 3; c++)
      out[v][c] = clip[c] / clip[3];
  }
}
