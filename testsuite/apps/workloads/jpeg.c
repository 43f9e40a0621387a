/* Compresses a picture as a baseline JPEG, and decompresses it. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <jpeglib.h>

enum { WIDTH = 1000, HEIGHT = 750 };

void step(void) {
  static uint8_t picture[HEIGHT][3 * WIDTH];
  random_picture(&picture[0][0], WIDTH, HEIGHT);
  struct jpeg_error_mgr errors;
  unsigned char *file = NULL;
  unsigned long size = 0;

  struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&encoder);
  jpeg_mem_dest(&encoder, &file, &size);
  encoder.image_width = WIDTH;
  encoder.image_height = HEIGHT;
  encoder.input_components = 3;
  encoder.in_color_space = JCS_RGB;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, 90, TRUE);
  jpeg_start_compress(&encoder, TRUE);
  for (int y = 0; y < HEIGHT; y++)
    jpeg_write_scanlines(&encoder, (JSAMPROW[]){picture[y]}, 1);
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  output(file, size);

  struct jpeg_decompress_struct decoder = {.err = &errors};
  jpeg_create_decompress(&decoder);
  jpeg_mem_src(&decoder, file, size);
  jpeg_read_header(&decoder, TRUE);
  jpeg_start_decompress(&decoder);
  for (int y = 0; y < HEIGHT; y++)
    jpeg_read_scanlines(&decoder, (JSAMPROW[]){picture[y]}, 1);
  jpeg_finish_decompress(&decoder);
  jpeg_destroy_decompress(&decoder);
  output(picture, sizeof picture);
  free(file);
}
