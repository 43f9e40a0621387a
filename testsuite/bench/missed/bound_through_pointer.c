/* No dependence is carried unless a store to dst hits *count, but that chance
   leaves the trip count unknown.  Legal: load *count once, check at run time
   that it lies outside dst[0 .. *count), and run a counted copy of the loop. */
void bound_through_pointer(int *dst, const int *src, const int *count) {
  for (int i = 0; i < *count; i++)
    dst[i] -= src[i] >> 1;
}
