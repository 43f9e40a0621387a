/* A flag chooses both bounds, in the loops' tests. */
struct picture {
  int width, height, chroma_width, chroma_height, pitch;
};

void fade_plane(unsigned char *plane, const unsigned char *source, const struct picture *p,
                int chroma, int level) {
  for (int y = 0; y < (chroma ? p->chroma_height : p->height); y++)
    for (int x = 0; x < (chroma ? p->chroma_width : p->width); x++)
      plane[y * p->pitch + x] = source[y * p->pitch + x] * level >> 8;
}
