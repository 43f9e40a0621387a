/* Indirect loads from tables of materials, then a specular term. */
#include <stddef.h>
#include <stdint.h>

void shade_materials(float *out, const uint16_t *material, const float *roughness,
                     const float *reflectance, const float *cosine, size_t pixels) {
  for (size_t i = 0; i < pixels; i++) {
    float rough = roughness[material[i]], f0 = reflectance[material[i]];
    float c = cosine[i], m = 1 - c, a2 = rough * rough;
    float spread = c * c * (a2 - 1) + 1;
    float facets = a2 / (3.14159265f * spread * spread);
    float visible = c / (c * (1 - 0.5f * rough) + 0.5f * rough);
    float fresnel = f0 + (1 - f0) * m * m * m * m * m;
    out[i] = facets * visible * fresnel / (4 * c + 1e-3f);
  }
}
