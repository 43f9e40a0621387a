/* Places that meet within one run of a new loop, and orders that jamming and vectors must keep. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics -fno-strict-aliasing" } */
/* { dg-stats * restructured >=15 } */
#define T unsigned
#include "../trial.h"

LOOP(fixed_place_written_on_the_way) {
  for (int i = 0; i < n; i++)
    a[2 * i] = a[2 * p] * 3 + b[i];
}

LOOP(fixed_place_read_on_the_way) {
  for (int i = 0; i < n; i++) {
    a[p] += b[i];
    c[i] = a[i];
  }
}

LOOP(store_read_before_the_next) {
  for (int i = 0; i < n; i++) {
    a[i] = b[i];
    c[i] = a[d[i] & 31];
    a[i] = b[i] + 1;
  }
}

LOOP(store_sometimes_overwritten) {
  for (int i = 0; i < n; i++) {
    a[i] = b[i];
    d[i] = 1;
    if (c[i] & 1)
      a[i] = 5;
  }
}

LOOP(place_overwritten_between_loads) {
  for (int i = 0; i < n; i++) {
    b[i] = a[i];
    a[d[i] & 31] = i;
    c[i] = a[i];
  }
}

LOOP(place_loaded_under_two_conditions) {
  for (int i = 0; i < n; i++) {
    if (c[i] & 1)
      a[i] = b[i];
    if (c[i] & 2)
      d[i] = b[i] + 1;
  }
}

LOOP(either_branch_stores) {
  for (int i = 0; i < n; i++)
    if (c[i] & 1) {
      a[i] = b[i];
      d[i] = a[p];
    } else {
      a[p] = 3;
      a[i] += 7;
    }
}

LOOP(two_types_at_one_place) {
  for (int i = 0; i < n; i++) {
    *(unsigned char *)&a[i] = b[i];
    c[i] = a[i];
  }
}

LOOP(byte_inside_a_word) {
  for (int i = 0; i < n; i++) {
    c[i] = a[i];
    ((unsigned char *)a)[4 * i + 2] = b[i];
    d[i] = a[i];
  }
}

LOOP(distances) {
  for (int i = 9; i < n; i++)
    a[i] = a[i - 9] * 3 + b[i];
  for (int i = 3; i < n; i++)
    c[i] = c[i - 3] * 3 + b[i];
}

LOOP(bytes_at_a_distance_beside_words) {
  unsigned char *bytes = (unsigned char *)a;
  for (int i = 8; i < n; i++)
    bytes[i] = bytes[i - 8] + b[i];
}

LOOP(interleaved_places) {
  for (int i = 0; i < n - 1; i++) {
    b[i] = a[2 * i + 2];
    a[2 * i] = c[i];
    a[2 * i + 1] = a[2 * i + 3] + 1;
    d[i] = a[2 * i - 1];
  }
}

LOOP(cycle_of_two) {
  for (int i = 1; i < n; i++) {
    a[i + 1] = b[i - 1] + c[i];
    b[i + 1] = a[i - 1] * 3;
  }
}

LOOP(indices_into_another_array) {
  for (int i = 1; i < n; i++) {
    a[i] += b[c[i] & 31];
    d[i] = a[i + 1];
  }
}

NEST(ragged_at_the_start) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < m; j++)
      c[i] = c[i] * 3 + a[i * p + j] * b[j];
}

NEST(ragged_at_both_ends) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < i + m; j++)
      c[i] = c[i] * 3 + b[j] * a[j];
}

NEST(statements_with_different_ranges) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      c[i] = c[i] * 3 + a[i * p + j] * b[j];
      if (j > 4)
        c[i] ^= b[j];
    }
}

NEST(strip_against_a_dependence) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 1; j++) {
      T sum = a[(i - 1) * p + j + 1];
      for (int k = 0; k < n; k++)
        sum = sum * 3 + b[k * p + j];
      a[i * p + j] = sum + (sum >> 3) * c[j];
    }
}

NEST(several_starts_and_ends) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[j] = a[j] * 3 + b[i * p + j] + b[j] + b[j + 1] + b[i - 9];
}
