/* Makes inputs.  The kernel's probe gives the range of every subscript for the chosen sizes, so
   each array gets just the memory that it needs and can be put hard against a guard page. */
#include "input.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "random.h"
#include "values.h"

enum { MAX_WORK = 300000, MAX_BYTES = LO_REGION / 2, GUARD = 1 << 20, SPARE = 64, TRIES = 8 };
enum { VERY_LONG_EVERY = 12 }; /* inputs of a single loop, to pass the limits of blocks and lanes */
enum { ALL_LONG_EVERY = 24, ALL_LONG_AT = 15, ALL_LONG_WORK = 5 * MAX_WORK }; /* to fill tiles */

typedef struct range {
  long low, high; /* HIGH is excluded */
} range;

/* Counted in elements or structs, from element 0 of the host. */
typedef struct placement {
  int host; /* the array in whose window it lies, usually itself */
  long origin;
  range own, group;
} placement;

static char *regions[LO_MAX_ARRAYS], *row_regions[LO_MAX_ARRAYS], *ring;
static range touched[LO_MAX_ARRAYS][LO_MAX_RANK];
static bool valid;
uint64_t lo_random_state;

static long least(long a, long b) {
  return a < b ? a : b;
}

static long most(long a, long b) {
  return a > b ? a : b;
}

size_t lo_element_size(lo_element element) {
  static const size_t sizes[] = {sizeof(float),    sizeof(double), 1, sizeof(short), sizeof(int),
                                 sizeof(unsigned), sizeof(long),   1, sizeof(short), sizeof(int)};
  return sizes[element];
}

static long item_size(const lo_array *array) {
  return (long)lo_element_size(array->element) * array->fields;
}

static char *map_region(void) {
  char *all = mmap(NULL, LO_REGION + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (all == MAP_FAILED || mprotect(all + GUARD, LO_REGION, PROT_READ | PROT_WRITE))
    return NULL;
  return all + GUARD;
}

/* The last region of a ring whose elements have SIZE bytes. */
static char *ring_top(size_t size) {
  return ring + (size << 32) - LO_REGION;
}

/* Only the two ends of a ring are ever accessible. */
static bool map_ring(void) {
  char *all = mmap(NULL, (sizeof(double) << 32) + (size_t)2 * GUARD, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (all == MAP_FAILED)
    return false;
  ring = all + GUARD;
  for (size_t size = 1; size <= sizeof(double); size *= 2)
    if (mprotect(ring_top(size), LO_REGION, PROT_READ | PROT_WRITE))
      return false;
  return !mprotect(ring, LO_REGION, PROT_READ | PROT_WRITE);
}

bool lo_map_regions(void) {
  for (int a = 0; a < LO_MAX_ARRAYS; a++) {
    regions[a] = map_region();
    row_regions[a] = map_region();
    if (!regions[a] || !row_regions[a])
      return false;
  }
  return map_ring();
}

void lo_touch(int array, int dimension, long subscript) {
  range *seen = &touched[array][dimension];
  seen->low = least(seen->low, subscript);
  seen->high = most(seen->high, subscript + 1);
}

void lo_require(int condition) {
  if (!condition)
    valid = false;
}

long lo_natural(long value) {
  lo_require(value >= 0);
  return value;
}

static void choose_settings(long *sizes) {
  long n = most(sizes[0], 1);
  sizes[LO_FLAG] = ONE_OF(0, 0, 0, 1, 1, 2);
  sizes[LO_MODE] = ONE_OF(0, 0, 1, 1, 2, 2, 3, 4, 5, -1);
  sizes[LO_STRIDE] = ONE_OF(1, 1, 1, 1, 0, 2, 3);
  sizes[LO_PERIOD] = ONE_OF(1 + below(4), 8, 5 + below(40), 64, 30 + below(200), n, n / 3 + 1);
  sizes[LO_MASK] = chance(80) ? (1L << below(10)) - 1 : below(300);
  sizes[LO_FAR] = (long)(uint32_t)(ONE_OF(0, 0, 1L << 31) - ONE_OF(below(n), below(n), -below(9)));
  sizes[LO_FEW] = ONE_OF(0, 1, 2, 2, 3, 3, 4, 4, 5, 9);
}

static double work(const lo_kernel *kernel, const long *sizes) {
  double product = 1;
  for (int s = 0; s < LO_SIZES; s++)
    product *= pow((double)most(sizes[s], 1), kernel->powers[s]);
  return product;
}

/* Of every eight inputs, one is tiny, one has a single tiny size, three have a size next to a
   power of two, one has a long one, and two are moderate; but a search needs long ones more.  Each
   further ATTEMPT allows less work. */
static void choose_sizes(const lo_kernel *kernel, int number, int attempt, long *sizes) {
  int kind = number % 8;
  int chosen = (int)below(LO_SIZES);
  for (int s = 0; s < LO_SIZES; s++)
    sizes[s] = kind == 0 ? below(5) : kind == 7 ? 16 + below(55) : 8 + below(13);
  for (int tries = 0; tries < 20 && (!kernel->powers[chosen] || kernel->fixed[chosen]); tries++)
    chosen = (int)below(LO_SIZES);
  if (kind == 1)
    sizes[chosen] = ONE_OF(0, 0, 1, 1, 2, 3, kernel->is_signed ? -3 : 0);
  else if (kind <= 4 && kind > 1)
    sizes[chosen] = (4L << (kind == 2 ? below(4) : 4 + below(6))) + below(7) - 2;
  else if (kind == 6 || (kind > 4 && kernel->searches))
    sizes[chosen] = (kernel->searches ? 130 : 40) + below(500);
  if (number % VERY_LONG_EVERY == VERY_LONG_EVERY - 1 && !attempt &&
      work(kernel, sizes) == (double)sizes[chosen])
    sizes[chosen] = ONE_OF(4096, 4096, 8192, chance(50) ? 65536 : 4096) + below(300);
  bool all_long = number % ALL_LONG_EVERY == ALL_LONG_AT && !attempt;
  for (int s = 0; all_long && s < LO_SIZES; s++)
    sizes[s] = s == chosen ? 7 + below(14) : ONE_OF(65, 129, 257, 257) + below(70);
  choose_settings(sizes);
  for (int s = 0; s < LO_SIZES_AND_SETTINGS; s++)
    if (kernel->fixed[s])
      sizes[s] = kernel->fixed[s];
  double most_work = all_long ? ALL_LONG_WORK : MAX_WORK >> attempt;
  for (int tries = 0; tries < 200 && work(kernel, sizes) > most_work; tries++) {
    int s = (int)below(LO_SIZES);
    if (kernel->fixed[s] || (sizes[s] <= 8 && tries < 50))
      continue;
    sizes[s] = s == chosen && sizes[s] > 20 ? sizes[s] / 2 + below(2) : sizes[s] - sizes[s] / 6;
  }
}

static long choose_extent(const lo_kernel *kernel, const lo_array *array, long needed,
                          lo_input *input) {
  if (array->layout == LO_VLA || !input->odd_strides || chance(40))
    return needed + ONE_OF(0, 0, 0, 1, 3, 8);
  long stride = ONE_OF(0, 1, needed - 1, needed - 1, needed - 2, needed / 2, needed, needed + 1);
  return kernel->is_signed && (stride >= needed || chance(20)) ? -stride : most(stride, 0);
}

/* Chooses the extents of array A and returns the items that it spans. */
static range measure(const lo_kernel *kernel, int a, lo_input *input) {
  const lo_array *array = &kernel->arrays[a];
  range span = {0, 1};
  long stride = 1;
  for (int d = array->rank - 1; d >= 0; d--) {
    range used = touched[a][d];
    long extent = array->extents[d];
    if (extent < 0)
      extent = input->arguments.sizes[-1 - extent];
    else if (extent == 0)
      extent = choose_extent(kernel, array, most(used.high, 1), input);
    input->arguments.extents[a][d] = extent;
    if (used.low >= used.high) {
      span = (range){0, 0};
      continue;
    }
    lo_require(used.low >= 0 && (array->layout != LO_GLOBAL || used.high <= extent));
    if (array->layout == LO_VLA || (array->layout == LO_ROWS && d == 0))
      used = (range){0, d ? extent : used.high};
    span.low += least(used.low * stride, (used.high - 1) * stride);
    span.high += most(used.low * stride, (used.high - 1) * stride);
    stride *= extent;
  }
  return span;
}

static long global_items(const lo_array *array) {
  long items = 1;
  for (int d = 0; d < array->rank; d++)
    items *= array->extents[d];
  return items;
}

/* Moves array A onto array B if the language allows it. */
static bool overlap(const lo_kernel *kernel, int a, int b, placement *places) {
  const lo_array *guest = &kernel->arrays[a];
  const lo_array *host = &kernel->arrays[b];
  if (guest->layout == LO_RING || host->layout == LO_RING)
    return false;
  if (a == b || guest->global || guest->exclusive || host->exclusive || places[b].host != b ||
      guest->element != host->element || guest->fields != host->fields)
    return false;
  for (int other = 0; other < kernel->array_count; other++)
    if (other != a && places[other].host == a)
      return false;
  range mine = places[a].own;
  range theirs = places[b].own;
  long after = theirs.high - mine.low;
  long before = theirs.low - mine.high;
  long origin =
      ONE_OF(0, 0, 1, -1, below(9) - 4, below(65) - 32, after, after - 1, before, before + 1,
             before + below(after - before + 1), before + below(after - before + 1));
  if (host->global && (origin + least(mine.low, 0) < 0 || origin + mine.high > global_items(host)))
    return false;
  places[a].host = b;
  places[a].origin = origin;
  places[b].group.low = least(places[b].group.low, origin + mine.low);
  places[b].group.high = most(places[b].group.high, origin + mine.high);
  return true;
}

static long window_length(long bytes) {
  return (bytes + LO_PAGE - 1) / LO_PAGE * LO_PAGE;
}

/* Half the time, the first subscripts of ring A fall at its top and the others wrap round. */
static void open_ring(const lo_array *array, int a, range used, lo_input *input) {
  long item = item_size(array);
  long length = window_length((used.high + SPARE) * item);
  char *top = ring_top((size_t)item);
  input->arguments.extents[a][1] = chance(50) ? 0 : -below(used.high + 1);
  input->windows[input->window_count++] = (lo_window){array, ring, ring, (size_t)length, ring};
  input->windows[input->window_count++] =
      (lo_window){array, ring, top + LO_REGION - length, (size_t)length, top};
}

/* The item that lies SHARE of the way through SPAN. */
static long item_at(range span, double share) {
  return span.low + (long)((double)(span.high - span.low) * share);
}

/* A window in which item FOCUS is the last of a page, or the first, or nearly so. */
static lo_window straddle(const lo_array *array, char *region, range group, long focus) {
  long item = item_size(array);
  long before = (focus + ONE_OF(1, 1, 1, 0, 0, 0, 2, -1, below(9)) - group.low) * item;
  long gap = window_length(before + item) - before;
  long length = window_length(gap + (group.high - group.low + SPARE) * item);
  return (lo_window){array, region + gap - group.low * item, region, (size_t)length, region};
}

static lo_window open_window(const lo_array *array, char *region, range group) {
  long item = item_size(array);
  if (array->global) {
    long low = most(group.low - SPARE, 0);
    long high = least(group.high + SPARE, global_items(array));
    char *origin = array->global;
    return (lo_window){array, origin, origin + low * item, (size_t)((high - low) * item), NULL};
  }
  long bytes = (group.high - group.low) * item;
  long length = window_length(bytes + SPARE * item);
  bool at_end = chance(60);
  long gap = chance(75) ? 0 : below(SPARE) * item;
  char *first = at_end ? region + LO_REGION - bytes - gap : region + gap;
  return (lo_window){array, first - group.low * item, at_end ? region + LO_REGION - length : region,
                     (size_t)length, region};
}

/* A table of row pointers that ends at a guard page; odd ones repeat rows and mix them up. */
static void *make_rows(int a, char *origin, long row_bytes, bool odd) {
  long count = most(touched[a][0].high, 0);
  char **table = (char **)(row_regions[a] + LO_REGION) - count;
  for (long row = 0; row < count; row++)
    table[row] = origin + (odd && chance(20) ? below(count) : row) * row_bytes;
  return (void *)table;
}

static void alias_bound(const lo_kernel *kernel, const placement *places, lo_input *input) {
  int a = (int)below(kernel->array_count);
  const lo_array *array = &kernel->arrays[a];
  range own = places[a].own;
  if (array->element <= LO_DOUBLE && lo_math_sets_errno) {
    input->arguments.bound = &errno;
    input->bound_aliased = input->may_stray = input->watched = true;
  }
  if (array->exclusive || array->fields > 1 || own.low >= own.high ||
      (array->element != LO_INT && array->element != LO_UNSIGNED))
    return;
  input->arguments.bound = (int *)input->arguments.arrays[a] + own.low + below(own.high - own.low);
  input->bound_aliased = input->may_stray = input->watched = true;
}

static bool place_arrays(const lo_kernel *kernel, placement *places, lo_input *input) {
  int count = kernel->array_count;
  for (int a = 0; a < count; a++) {
    range span = measure(kernel, a, input);
    places[a] = (placement){a, 0, span, span};
    lo_require((span.high - span.low) * item_size(&kernel->arrays[a]) <= MAX_BYTES);
  }
  if (!valid)
    return false;
  if (chance(30))
    for (long tries = 0, wanted = ONE_OF(1, 1, 1, 3); tries < 12 && wanted; tries++) {
      int a = (int)below(count);
      if (places[a].host == a && overlap(kernel, a, (int)below(count), places)) {
        input->overlapping = true;
        wanted--;
      }
    }
  for (int a = 0; a < count; a++)
    lo_require((places[a].group.high - places[a].group.low) * item_size(&kernel->arrays[a]) <=
               MAX_BYTES);
  return valid;
}

/* Plants stops about as far into each array, in most of them. */
static void plant_stops(const lo_kernel *kernel, const placement *places, char *const *origins,
                        double share, const lo_input *input) {
  for (int a = 0; a < kernel->array_count; a++) {
    if (places[a].own.low >= places[a].own.high || (!kernel->endless && chance(20)))
      continue;
    const lo_array *array = &kernel->arrays[a];
    long item = places[a].origin + item_at(places[a].own, share);
    for (int field = 0; field < array->fields; field++) {
      char *cell = origins[places[a].host] + item * item_size(array) +
                   field * lo_element_size(array->element);
      for (const lo_window *w = input->windows; w < input->windows + input->window_count; w++)
        if (cell >= w->begin && cell < w->begin + w->length)
          lo_plant_stop(w, cell, kernel);
    }
  }
}

static void fill_arrays(const lo_kernel *kernel, const placement *places, lo_input *input) {
  char *origins[LO_MAX_ARRAYS] = {0};
  double share = (double)ONE_OF(below(1000), below(1000), below(1000), 0, 999) / 1000;
  size_t bytes = 0;
  for (int a = 0; a < kernel->array_count; a++) {
    const lo_array *array = &kernel->arrays[a];
    if (places[a].host != a)
      continue;
    if (array->layout == LO_RING)
      open_ring(array, a, places[a].own, input);
    else if (input->calm && input->watched && !array->global && chance(70))
      input->windows[input->window_count++] =
          straddle(array, regions[a], places[a].group, item_at(places[a].own, share));
    else
      input->windows[input->window_count++] = open_window(array, regions[a], places[a].group);
    origins[a] = input->windows[input->window_count - 1].origin;
  }
  for (int w = 0; w < input->window_count; w++)
    bytes += input->windows[w].length;
  lo_fill_windows(input);
  if (input->calm)
    plant_stops(kernel, places, origins, share, input);
  input->watched = input->may_stray || (input->watched && bytes <= (size_t)32 * LO_PAGE);
  for (int a = 0; a < kernel->array_count; a++) {
    const lo_array *array = &kernel->arrays[a];
    char *origin = origins[places[a].host] + places[a].origin * item_size(array);
    long row_bytes = input->arguments.extents[a][1] * item_size(array);
    input->arguments.arrays[a] =
        array->layout == LO_ROWS ? make_rows(a, origin, row_bytes, input->odd_strides) : origin;
  }
}

bool lo_make_input(const lo_kernel *kernel, int number, lo_input *input) {
  static int bound;
  placement places[LO_MAX_ARRAYS] = {0};
  lo_random_state = kernel->seed + (uint64_t)number * 0xd1342543de82ef95U;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    memset(input, 0, sizeof *input);
    input->odd_strides = chance(15);
    input->special_values = chance(30) && kernel->values == LO_ANY;
    input->exact = kernel->values == LO_EXACT;
    input->calm = kernel->endless || (kernel->searches && chance(85));
    input->may_stray = kernel->endless;
    input->watched = kernel->endless || chance(kernel->searches ? 60 : 20);
    choose_sizes(kernel, number, attempt, input->arguments.sizes);
    for (int a = 0; a < kernel->array_count; a++)
      for (int d = 0; d < LO_MAX_RANK; d++)
        touched[a][d] = (range){LONG_MAX, LONG_MIN};
    valid = true;
    kernel->probe(input->arguments.sizes);
    if (!place_arrays(kernel, places, input))
      continue;
    fill_arrays(kernel, places, input);
    for (int f = 0; f < LO_FACTORS; f++)
      input->arguments.factors[f] =
          input->exact ? (double)(below(5) - 2) : lo_factor(input->special_values);
    input->arguments.bound = &bound;
    if (kernel->bound_may_alias && chance(30))
      alias_bound(kernel, places, input);
    *input->arguments.bound = (int)input->arguments.sizes[0];
    return true;
  }
  return false;
}
