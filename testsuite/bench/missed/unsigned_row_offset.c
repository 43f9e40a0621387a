/* No dependence unless the 32-bit sum y * pitch + x wraps, but that possibility
   makes the 64-bit address non-affine.  Legal: version on the last subscript not
   wrapping and use a pointer induction variable. */
void unsigned_row_offset(float *restrict plane, unsigned pitch, unsigned y, unsigned width,
                         float gain) {
  for (unsigned x = 0; x < width; x++)
    plane[y * pitch + x] *= gain;
}
