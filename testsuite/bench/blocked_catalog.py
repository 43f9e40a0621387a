"""The sizes and arguments of the kernels under blocked/, two of each kind, as C in terms of N."""

from .catalog import D1, D2, F1, F2, N, Kernel, doubles, floats, ints, record


def octets(count: str, low: int = 0, high: int = 256) -> str:
    return f"(unsigned char *)lo_random({count}, LO_BYTE, {low}, {high})"


def shorts(count: str, low: int = -20000, high: int = 20000) -> str:
    return f"lo_random({count}, LO_SHORT, {low}, {high})"


def longs(count: str) -> str:
    return f"lo_random({count}, LO_LONG, 0, 0x1p62)"


def indices(count: str, limit: str) -> str:
    return f"lo_random({count}, LO_INT, 0, {limit})"


def members(argument: int, *values: str) -> str:
    """Fills in the record that is the argument of this number."""
    target = f"*lo_argument{argument}"
    return f"{target} = (__typeof__({target})){{{', '.join(values)}}};"


LATE = "N - 1 - N / 10"  # where a search stops
TEXT = "lo_text(N)"
ROW_STARTS, ENTRIES = "lo_row_starts(N, 3, 16)", "16 * N"

BLOCKED = {
    # A clamped or mirrored subscript
    "smooth_mirrored": Kernel((3000,), (doubles("N + 8"), "N + 8", doubles("11"), "11",
                                        doubles("N + 8"))),
    "soften_clamped": Kernel((300,), (octets("N * N"), octets("N * N"), N, N)),
    # Inner bounds with a minimum or maximum
    "clipped_taps": Kernel((3000,), (F1, N, floats("31"), "31", floats("N + 30"))),
    "banded_product": Kernel((1500,), (record("band"), D1, D1),
                             prepare=members(0, N, "7", "9", doubles("17 * N"))),
    # Tests of the indices
    "padded_convolution": Kernel((110,), (F2, F2, floats("3 * 3"), N, N, "3")),
    "fixed_edges": Kernel((140,), (N, N, D2, D2)),
    # Subscripts that wrap
    "repeating_key": Kernel((20000,), (octets(N), N, octets("40"), "40")),
    "ring_echo": Kernel((5000,), (record("ring"), F1, F1, N, "1103", "0.4f"),
                        prepare=members(0, floats("2048"), "2047", "300")),
    # Two indices from a flat one
    "flat_broadcast": Kernel((150,), (F2, F2, F1, F1, "N * N", N)),
    "flat_crop": Kernel((180,), (shorts("N * N"), shorts("(N + 9) * (N + 40)", 0, 4096), "N + 40",
                                 record("window"), "64"), prepare=members(3, "17", "9", N, N)),
    # A short inner loop
    "channel_gains": Kernel((4000,), (shorts("6 * N"), shorts("6 * N"), shorts("6", 8000, 32000),
                                      N, "6")),
    "drift_points": Kernel((3000,), (record("cloud"), "0.001"),
                           prepare=members(0, N, "3", doubles("3 * N"), doubles("3 * N"))),
    # A stride that is 1
    "strided_rotation": Kernel((1500,), (N, D1, "1", D1, "1", "0.8", "0.6")),
    "strided_samples": Kernel((4000,), (F1, "1", shorts(N), "1", N)),
    # A choice of subscripts
    "flipped_sprite": Kernel((120,), (ints("N * (N + 50)"), "N + 50", ints("N * N", 1 << 24),
                                      N, N, "1")),
    "donor_cell": Kernel((4000,), (N, D1, D1, doubles(N, 0.5, 2))),
    # A floating-point minimum or maximum
    "value_range": Kernel((5000,), (D1, N), returns=True),
    "peak_level": Kernel((5000,), (F1, "(float *)lo_argument0 + N"), returns=True),
    # The place of one
    "cheapest_place": Kernel((5000,), (ints(N, 1_000_000), N), returns=True),
    "pivot_place": Kernel((3000,), (D1, "N / 10", N, doubles("1")), returns=True),
    # Counts and sums in a wider type
    "bright_pixels": Kernel((30000,), (octets(N), "lo_argument0 + N", "100"), returns=True),
    "sample_total": Kernel((10000,), (shorts(N), N), returns=True),
    # Integer running sums
    "bucket_offsets": Kernel((4000,), (longs(N), ints(N), N), returns=True),
    "undo_deltas": Kernel((6000,), (shorts(N, -200, 200), N)),
    # Ordered sums of several rows
    "row_distances": Kernel((300,), (D1, f"lo_rows({doubles('N * 100')}, N, 100)", doubles("100"),
                                     N, "100")),
    "dense_layer": Kernel((200,), (record("layer"), F1, F1), prepare=members(0, N, N, F2, F1)),
    # Searches
    "find_handle": Kernel((3500,), (record("handles"), "(int64_t)0"), returns=True,
                          prepare=members(0, longs(N), N)
                          + f"lo_argument1 = lo_argument0->items[{LATE}]"),
    "leading_silence": Kernel((5000,), (floats(N, -0.01, 0.01), N, "0.05f"), returns=True,
                              prepare=f"((float *)lo_argument0)[{LATE}] = -0.3f"),
    # Mismatches and sentinels
    "match_length": Kernel((5000,), (octets(N), octets(N), N), returns=True, prepare=(
        f"__builtin_memcpy(lo_argument1, lo_argument0, N); lo_argument1[{LATE}] ^= 1")),
    "wide_length": Kernel((3000,), (shorts(N, 32, 1200),), returns=True,
                          prepare="((short *)lo_argument0)[N - 1] = 0"),
    # Inner loops that run until convergence or escape
    "escape_time": Kernel((90,), (shorts("N * N"), N, N, "-2.0f", "-1.3f", "2.6f / N", "100")),
    "undistort_radii": Kernel((2000,), (D1, doubles(N, 0, 1.5), N, "0.2")),
    # Pairs
    "body_gravity": Kernel((250,), (doubles("7 * N", 0.1, 10), N)),
    "point_vortices": Kernel((300,), (N, *[F1] * 5)),
    # Square roots
    "gradient_lengths": Kernel((4000,), (F1, F1, F1, N)),
    "standard_errors": Kernel((15000,), (D1, doubles(N, -0.001, 4), N, "50.0")),
    # Rounding to integers
    "snap_to_grid": Kernel((4000,), (ints(N), doubles(N, -180, 180), N, "-180.0", "1e4")),
    "round_to_bytes": Kernel((6000,), (octets(N), floats(N, -0.02, 1.02),
                                       "(float *)lo_argument1 + N")),
    # Complex products
    "cross_spectrum": Kernel((2000,), (*[floats("2 * N")] * 3, N)),
    "steer_beams": Kernel((300,), (doubles("2 * 6 * N"), doubles("2 * 6 * 12"),
                                   doubles("2 * 12 * N"), "6", "12", N)),
    # exp beside a pointer to int
    "gaussian_weights": Kernel((400,), (
        f"(int *){ints('1')}", f"(int *){ints('1')}", doubles("60 * N"), doubles("60"),
        doubles("1", 0.05, 0.1), D1), prepare="*lo_argument0 = N; *lo_argument1 = 60"),
    "logistic_labels": Kernel((500,), (F1, ints(N), floats("120 * N"), floats("120"), N, "120")),
    # An invariant choice as a bound
    "intersect_sets": Kernel((1800,), (record("bitset"), record("bitset")),
                             prepare=members(0, longs("N + 70"), "N + 70")
                             + members(1, longs(N), N)),
    "fade_plane": Kernel((180,), (*[octets("2 * N * N")] * 2, record("picture"), "1", "200"),
                         prepare=members(2, "2 * N", "2 * N", N, N, "2 * N")),
    # An invariant switch
    "blend_modes": Kernel((12000,), (*[octets(N)] * 3, N, "SCREEN")),
    "column_operator": Kernel((1500,), (record("expression"), D1, N),
                              prepare=members(0, "'*'", D1, D1)),
    # A set of characters
    "escaped_size": Kernel((30000,), (TEXT, N), returns=True),
    "mark_separators": Kernel((30000,), (f"(bool *){octets(N, 0, 2)}", TEXT, N)),
    # An array declared in the loop
    "transform_vertices": Kernel((2000,), (*[floats("3 * N")] * 2, floats("4 * 4"), N),
                                 prepare="((float *)lo_argument2)[15] = 5"),
    "scratch_row": Kernel((60,), (N, N, doubles("N * N", 0, 1),
                                  "lo_random(N * N, LO_DOUBLE, 0, 2.0 / N)")),
    # Sparse rows
    "sparse_features": Kernel((600,), (record("sparse"), *[floats("40 * N")] * 2, "40"),
                              prepare=members(0, N, ROW_STARTS, indices(ENTRIES, N),
                                              floats(ENTRIES))),
    "sparse_vectors": Kernel((700,), (N, "12", ROW_STARTS, indices(ENTRIES, N), doubles(ENTRIES),
                                      *[doubles("12 * N")] * 2)),
    # Indirect loads beside heavy arithmetic
    "pair_energies": Kernel((4000,), (ints("2 * N", 700), N, *[doubles("700", 0, 9)] * 3, "1.1",
                                      D1, D1)),
    "shade_materials": Kernel((4000,), (F1, shorts(N, 0, 200), floats("200", 0.1, 1),
                                        floats("200", 0.02, 0.9), floats(N, 0.01, 1), N)),
    # Nests under ivdep
    "ivdep_product": Kernel((100,), (N, F2, F2, F2)),
    "ivdep_wave": Kernel((130,), (record("grid"), "0.25"), prepare=members(0, N, N, D2, D2, D2)),
}
