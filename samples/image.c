/* Edge detection on a synthetic greyscale image: 3x3 blur, Sobel gradient,
   then a threshold. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int width;
  int height;
  uint8_t *pixels;
} Image;

static Image image_new(int width, int height) {
  Image img = {width, height, calloc((size_t)width * height, 1)};
  if (!img.pixels) {
    perror("calloc");
    exit(1);
  }
  return img;
}

static int clamp(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

static void draw_disc(Image *img) {
  int radius = img->height / 3;
  for (int y = 0; y < img->height; y++) {
    for (int x = 0; x < img->width; x++) {
      int dx = x - img->width / 2, dy = y - img->height / 2;
      int shade = dx * dx + dy * dy < radius * radius ? 190 : 50;
      int grain = (x * 31 + y * 17 + x * y) % 24;
      img->pixels[y * img->width + x] = (uint8_t)(shade + grain);
    }
  }
}

static void blur(const Image *src, Image *dst) {
  static const int weight[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
  int w = src->width, h = src->height;
  for (int y = 0; y < h; y++) {
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int ky = -1; ky <= 1; ky++) {
        for (int kx = -1; kx <= 1; kx++) {
          int sy = clamp(y + ky, 0, h - 1);
          int sx = clamp(x + kx, 0, w - 1);
          sum += weight[ky + 1][kx + 1] * src->pixels[sy * w + sx];
        }
      }
      dst->pixels[y * w + x] = (uint8_t)((sum + 8) / 16);
    }
  }
}

/* Skips the border, where the gradient is undefined. */
static void sobel(const Image *src, Image *dst) {
  int w = src->width;
  for (int y = 1; y < src->height - 1; y++) {
    const uint8_t *row = src->pixels + y * w;
    const uint8_t *up = row - w, *down = row + w;
    uint8_t *out = dst->pixels + y * w;
    for (int x = 1; x < w - 1; x++) {
      int gx = up[x + 1] + 2 * row[x + 1] + down[x + 1] -
               (up[x - 1] + 2 * row[x - 1] + down[x - 1]);
      int gy = down[x - 1] + 2 * down[x] + down[x + 1] -
               (up[x - 1] + 2 * up[x] + up[x + 1]);
      out[x] = (uint8_t)clamp((int)sqrt(gx * gx + gy * gy), 0, 255);
    }
  }
}

static int threshold(Image *img, uint8_t level) {
  int count = img->width * img->height, lit = 0;
  for (int i = 0; i < count; i++) {
    if (img->pixels[i] >= level) {
      img->pixels[i] = 255;
      lit++;
    } else {
      img->pixels[i] = 0;
    }
  }
  return lit;
}

static uint32_t checksum(const Image *img) {
  uint32_t hash = 0;
  for (int i = 0; i < img->width * img->height; i++)
    hash = hash * 31 + img->pixels[i];
  return hash;
}

int main(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : 160;
  if (size < 4 || size > 16384) {
    fprintf(stderr, "usage: %s [width, 4 to 16384]\n", argv[0]);
    return 2;
  }
  int width = (int)size, height = width * 3 / 4;
  Image input = image_new(width, height);
  Image smooth = image_new(width, height);
  Image edges = image_new(width, height);

  draw_disc(&input);
  blur(&input, &smooth);
  sobel(&smooth, &edges);
  int lit = threshold(&edges, 128);
  printf("%dx%d edge pixels %d share %.6g\n", width, height, lit,
         (double)lit / (width * height));
  printf("checksums %08lx %08lx\n", (unsigned long)checksum(&smooth),
         (unsigned long)checksum(&edges));

  free(input.pixels);
  free(smooth.pixels);
  free(edges.pixels);
  return 0;
}
