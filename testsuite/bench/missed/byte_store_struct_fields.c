/* Element-wise, but each byte store may alias img->pixels and img->size, so both
   are reloaded every iteration.  Legal: version on the pixel range not
   overlapping *img, then hoist the two loads. */
struct image {
  unsigned char *pixels;
  unsigned long size;
};

void byte_store_struct_fields(struct image *img, unsigned char mask) {
  for (unsigned long i = 0; i < img->size; i++)
    img->pixels[i] ^= mask;
}
