"""The kernels of the suites `shapes` and `slower`, with their arguments as C in terms of the
extents: N for one, M and N for two, M, N and P for three.

The data is not restored between timed calls, so it must stay in range however many there are."""

from dataclasses import dataclass

from .catalog import Kernel, doubles, floats, ints
from .shape_sets import Shape, shapes_for


@dataclass(frozen=True)
class Entry:
    file: str  # under this directory, without .c
    kernel: Kernel
    shapes: list[Shape]
    level: str = ""  # the only one to run at


def _call(*arguments: str, prepare: str = "") -> Kernel:
    return Kernel((), arguments, prepare=prepare)


def _bytes(count: str) -> str:
    return f"lo_random({count}, LO_BYTE, 0, 256)"


def _table(rows: str, columns: str) -> str:
    return f"lo_rows({doubles(f'{rows} * {columns}')}, {rows}, {columns})"


M, N, P = "M", "N", "P"
FN, FMN, DMN = floats(N), floats("M * N"), doubles("M * N")
FLOAT_PRODUCT = _call(FMN, floats("M * P"), floats("P * N"), M, N, P)
DOUBLE_PRODUCT = _call(DMN, doubles("M * P"), doubles("P * N"), M, N, P)
MATVEC = _call(floats(M), FMN, FN, M, N)
BORDERED = floats("(M + 2) * (N + 2)")

SHAPES = [
    Entry("shapes/axpy", _call(FN, FN, "0.5f", N), shapes_for(1, 8)),
    Entry("shapes/axpy_restrict", _call(FN, FN, "0.5f", N), shapes_for(1, 8)),
    Entry("shapes/integer_sum", _call(ints("1"), ints(N, 100), N), shapes_for(1, 4)),
    Entry("shapes/dot", _call(floats("1"), FN, FN, N), shapes_for(1, 8)),
    Entry("shapes/blend_bytes", _call(*[_bytes(N)] * 3, "77", N),
          shapes_for(1, 1, large=((14_000_000,),))),
    Entry("shapes/widen_shorts", _call(ints(N), *[_bytes("2 * N")] * 2, N), shapes_for(1, 8)),
    Entry("loops/guarded_update", _call(FN, FN, FN, N), shapes_for(1, 4, large=((3_400_000,),))),
    Entry("shapes/interleaved_pairs", _call(*[floats("2 * N")] * 3, N),
          shapes_for(1, 8, large=((1_700_000,),))),
    Entry("nests/matmul_flat", FLOAT_PRODUCT, shapes_for(3, 4)),
    Entry("shapes/matmul_ijk_double", DOUBLE_PRODUCT, shapes_for(3, 8)),
    Entry("shapes/matmul_ikj", FLOAT_PRODUCT, shapes_for(3, 4)),
    Entry("shapes/matmul_ikj_double", DOUBLE_PRODUCT, shapes_for(3, 8)),
    Entry("nests/matmul_a_bt", FLOAT_PRODUCT, shapes_for(3, 4)),
    Entry("shapes/matmul_a_bt_double", DOUBLE_PRODUCT, shapes_for(3, 8)),
    Entry("shapes/matmul_tables", _call(_table(M, N), _table(M, P), _table(P, N), M, N, P),
          shapes_for(3, 8)),
    Entry("nests/matvec", MATVEC, shapes_for(2, 4)),
    Entry("nests/matvec_transposed", _call(doubles(N), DMN, doubles(M), M, N), shapes_for(2, 8)),
    Entry("nests/column_means", _call(FN, FMN, M, N), shapes_for(2, 4)),
    Entry("nests/transpose", _call(FMN, FMN, M, N),
          shapes_for(2, 4, large=((2200, 2200), (420_000, 12), (12, 420_000)))),
    Entry("shapes/stencil", _call(BORDERED, BORDERED, M, N),
          shapes_for(2, 4, large=((2200, 2200), (360_000, 12)))),
    Entry("nests/fir", _call(floats(M), floats("M + N"), FN, M, N),
          shapes_for(2, 4, large=((5_000_000, 5),))),
    Entry("nests/triangular_solve", _call(DMN, f"lo_dominant({doubles('M * M')}, M)", DMN, M, N),
          shapes_for(2, 8, long=300, widest=512, large=((2240, 2), (8, 320_000)))),
]

POSITIVE = floats(N, 0.5, 1)
PADDED = "M * (N + 4)"

# Loops that a transformation can easily slow down, each at the shape and level that show it.
SLOWER = {
    "absolute_sums": Entry("slower/absolute_sums", _call(
        _bytes("2 * sizeof(long)"), ints(N), ints("N + 1"), N), [(4096,)], "O3-avx2"),
    "far_rows": Entry("slower/far_rows", _call(
        "(float **)lo_allocate((M + P) * sizeof(float *))", M, N, P,
        prepare=f"float *a = {floats('2 * M * N')}; for (int i = 0; i < M + P; i++)"
                " lo_argument0[i] = a + (i < M ? i : M + i % M) * N"),
        [(32, 32, 200_000)], "O3-avx2"),
    "integer_filter": Entry("slower/integer_filter", _call(
        ints(N), f"(int *){ints('N + 8')} + 8", ints("8", 10), "3", N), [(4096,)], "O3-sse2"),
    "line_solve": Entry("slower/line_solve", Kernel(
        (), (M, N, P), ("bands", "sides"), "LO_DOUBLE",
        "for (int c = 0; c < 5; c++) for (int i = 0; i < SIDE * SIDE * SIDE; i++)"
        " ((double *)bands[c])[i] = c == 2"), [(36, 36, 36)], "O3-sse2"),
    "one_row_product": Entry("shapes/matmul_ikj", FLOAT_PRODUCT, [(1, 64, 64)], "O3-avx2"),
    "row_from_table": Entry("slower/row_from_table", _call(
        FMN, floats("M * N", 2, 2.6), *[f"(int *){ints(M)}"] * 2, M, N,
        prepare="for (int i = 0; i < M; i++)"
                " lo_argument2[i] = i - (i > 0), lo_argument3[i] = i + (i < M - 1)"),
        [(256, 256)], "O3-avx2"),
    "short_rows_out_of_cache": Entry("nests/matvec", MATVEC, [(52_008, 288)], "Ofast-avx2"),
    "tall_row_tables": Entry("slower/tall_row_tables", _call(
        "(double **)0", "(double **)0", _table(N, N), M, N,
        prepare=f"double *both = {doubles('2 * M * N')};"
                " lo_argument0 = lo_rows(both + N, M, 2 * N);"
                " lo_argument1 = lo_rows(both, M, 2 * N)"), [(10_000, 16)], "O2-sse2"),
    "transpose_power_of_two": Entry("slower/transpose_power_of_two", _call(FMN, FMN, M, N),
                                    [(64, 1024)], "O3-avx2"),
    # Mostly flat, as early in a shock problem, and the flow turns once in each row.
    "upwind": Entry("slower/upwind", _call(
        DMN, f"(double *){doubles(PADDED, 1, 1)}", doubles(PADDED, 2, 2), doubles("N + 4", 1, 1),
        f"(double *){DMN}", M, N,
        prepare="for (int k = 0; k < M; k++) for (int i = 0; i < N; i++) {"
                " lo_argument4[k * N + i] = cos((i + 1) * 0.01);"
                " if (i < 30) lo_argument1[k * (N + 4) + 2 + i] = (i + 1) * 0.1; }"),
        [(40, 256)], "O3-avx2"),
    "vector_math": Entry("slower/vector_math", _call(*[POSITIVE] * 4, N), [(4096,)], "Ofast-avx2"),
}
