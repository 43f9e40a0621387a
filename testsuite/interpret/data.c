/* The numbers that arrays and scalars start with.  They come from a hash, so that two machines
   agree on them in whatever order they ask.  Some stretches of memory have one sign, or are zero,
   so that a condition is true in all lanes of a vector, or in none. */
#include "machine.h"

enum { STRETCH_BYTES = 128 };

static uint64_t hash(uint64_t key) {
  key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9U;
  key = (key ^ key >> 27) * 0x94d049bb133111ebU;
  return key ^ key >> 31;
}

static int64_t small_integer(uint64_t key, int most) {
  int64_t magnitude = (int64_t)(hash(key) % most) + 1;
  switch (hash(~(key / STRETCH_BYTES)) % 10) {
  case 0:
    return 0;
  case 1:
    return -magnitude;
  case 2:
  case 3:
    return magnitude;
  default:
    return (int64_t)(hash(key) % (2 * most + 1)) - most;
  }
}

static uint64_t wild_integer(const lo_type *type, uint64_t key) {
  uint64_t bits = hash(key), choice = hash(bits), top = UINT64_C(1) << (type->bits - 1);
  switch (choice % 8) {
  case 0:
    return top - (bits & 1);
  case 1:
  case 2:
    return small_integer(key, 2);
  case 3:
  case 4:
    return (int64_t)bits >> (63 - choice / 8 % type->bits);
  default:
    return bits;
  }
}

/* Made from its fields, since arithmetic here would raise exceptions in the middle of a run. */
static uint64_t wild_real(const lo_type *type, uint64_t key, bool finite_math) {
  enum { RARITY = 400 };
  int fraction_bits = type->size == 4 ? 23 : 52;
  uint64_t bits = hash(key), choice = hash(bits) % RARITY;
  uint64_t sign = (uint64_t)(small_integer(key, 1) < 0) << (type->bits - 1);
  uint64_t fraction = bits >> (64 - fraction_bits), quiet = UINT64_C(1) << (fraction_bits - 1);
  uint64_t infinite = (UINT64_C(1) << (type->bits - 1 - fraction_bits)) - 1;
  if (finite_math && choice < RARITY / 8)
    return 0;
  switch (choice) {
  case 0:
    return infinite << fraction_bits | quiet;
  case 1:
    return sign | infinite << fraction_bits;
  case 2:
    return sign | (infinite - 1) << fraction_bits | fraction;
  case 3:
    return sign | fraction;
  default:
    return choice < RARITY / 8 ? sign
                               : sign | (infinite / 2 - 3 + choice % 9) << fraction_bits | fraction;
  }
}

uint64_t datum(const lo_target *target, const lo_type *type, data_kind kind, uint64_t key) {
  enum { SMALL = 9 };
  if (type->kind == LO_TYPE_BOOLEAN)
    return small_integer(key, 1) > 0;
  if (kind == DATA_WILD && type->kind != LO_TYPE_REAL)
    return extend(type, wild_integer(type, key));
  if (kind == DATA_WILD && !target->may_reassociate)
    return wild_real(type, key, target->finite_math);
  int64_t value = small_integer(key, kind == DATA_TINY ? 1 : SMALL);
  if (type->kind == LO_TYPE_REAL)
    return real_bits(type, (double)value);
  return type->is_signed || value >= 0 ? value : -value;
}
