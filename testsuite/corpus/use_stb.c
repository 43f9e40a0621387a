/* Draws an image and takes it through stb's codecs, resizer, rasterizer and oscillator. */
#include <stb/stb_dxt.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>
#include <stb/stb_truetype.h>

#include "use.h"

#include <stb/stb_hexwave.h>
#include <stb/stb_image_resize.h>

enum { WIDTH = 157, HEIGHT = 93, CHANNELS = 3, SIZE = WIDTH * HEIGHT * CHANNELS };
static unsigned char image[SIZE], file[4 * SIZE];
static int file_size;

static void draw(void) {
  for (int i = 0; i < SIZE; i++) {
    int x = i / CHANNELS % WIDTH, y = i / CHANNELS / WIDTH, z = i % CHANNELS;
    float noise = stb_perlin_fbm_noise3(x / 40.0F, y / 40.0F, z / 3.0F, 2, 0.5F, 3);
    image[i] = (unsigned char)(128 + 60 * noise);
  }
  print_checksum("noise", image, SIZE);
}

static void append(void *context, void *data, int size) {
  (void)context;
  CHECK(file_size + size <= (int)sizeof file);
  memcpy(file + file_size, data, size);
  file_size += size;
}

static void read_back(const char *format, int written, int tolerance) {
  int width, height, channels;
  CHECK(written);
  unsigned char *copy =
      stbi_load_from_memory(file, file_size, &width, &height, &channels, CHANNELS);
  CHECK(copy && width == WIDTH && height == HEIGHT);
  for (int i = 0; i < SIZE; i++)
    CHECK(abs(copy[i] - image[i]) <= tolerance);
  print_checksum(format, file, file_size);
  print_checksum(format, copy, SIZE);
  stbi_image_free(copy);
  file_size = 0;
}

static void code(void) {
  read_back("png", stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image, 0), 0);
  read_back("bmp", stbi_write_bmp_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image), 0);
  read_back("tga", stbi_write_tga_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image), 0);
  for (int quality = 80; quality <= 100; quality += 20)
    read_back("jpg", stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image, quality),
              24);
  for (int block = 0; block < SIZE / 64; block++)
    stb_compress_dxt_block(file + 16 * block, image + 64 * block, 1, STB_DXT_HIGHQUAL);
  print_checksum("dxt", file, SIZE / 64 * 16);
}

static void resize(int width, int height) {
  CHECK(stbir_resize_uint8(image, WIDTH, HEIGHT, 0, file, width, height, 0, CHANNELS));
  print_checksum("resize", file, width * height * CHANNELS);
}

static void rasterize(void) {
  stbtt_vertex outline[24];
  for (int i = 0; i < 24; i++) {
    outline[i] = (stbtt_vertex){.type = i == 0 ? STBTT_vmove : STBTT_vcurve};
    outline[i].x = i % 23 == 0 ? 5 : next_random() % WIDTH;
    outline[i].y = i % 23 == 0 ? 5 : next_random() % HEIGHT;
    outline[i].cx = outline[i].cy = next_random() % HEIGHT;
  }
  stbtt__bitmap bitmap = {WIDTH, HEIGHT, WIDTH, file};
  stbtt_Rasterize(&bitmap, 0.35F, outline, 24, 1, 1, 0, 0, 0, 0, 0, NULL);
  print_checksum("outline", file, WIDTH * HEIGHT);
}

static void sound(void) {
  static float samples[8000];
  HexWave wave;
  hexwave_init(32, 16, NULL);
  hexwave_create(&wave, 1, 0.25F, 0.5F, 0.125F);
  hexwave_generate_samples(samples, 8000, &wave, 440.0F / 44100);
  print_checksum("wave", samples, sizeof samples);
}

int main(int argc, char **argv) {
  for (int round = rounds(argc, argv); round > 0; round--) {
    draw();
    code();
    resize(61, 40);
    resize(290, 170);
    rasterize();
  }
  sound();
  return 0;
}
