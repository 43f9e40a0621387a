"""The sizes and arguments of the kernels under nests/, loops/ and missed/, as C in terms of N."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kernel:
    sizes: tuple[int, ...]  # N in the cache, out of it, and for a tiny call; none in a sweep
    arguments: tuple[str, ...] = ()
    globals: tuple[str, ...] = ()
    element: str = "LO_FLOAT"  # of the globals
    prepare: str = ""  # runs last; lo_argument0 is the first argument
    returns: bool = False  # a value without padding, which is compared too


def floats(count: str, low: float = -1, high: float = 1) -> str:
    return f"lo_random({count}, LO_FLOAT, {low}, {high})"


def doubles(count: str, low: float = -1, high: float = 1) -> str:
    return f"lo_random({count}, LO_DOUBLE, {low}, {high})"


def ints(count: str, limit: int = 1000) -> str:
    return f"lo_random({count}, LO_INT, 0, {limit})"


def record(tag: str) -> str:
    """A watched struct, for `prepare` to fill in."""
    return f"(struct {tag} *)lo_random(sizeof(struct {tag}), LO_BYTE, 0, 0)"


N = "N"
F1, F2, D1, D2 = floats(N), floats("N * N"), doubles(N), doubles("N * N")
D3 = doubles("N * N * N")
BASES = "lo_random(N, LO_BYTE, 0, 4)"
STEPS = "10"
NEAR_ONE = floats(N, 0.99, 1.01)
DOMINANT = f"lo_dominant({D2}, N)"
ROWS = f"lo_rows({D2}, N, N)"

# No size is a power of two, which would make a column walk look worse than it usually is.
CUBIC_FLOAT, CUBIC_DOUBLE = (100, 620), (90, 540)
SQUARE_FLOAT, SQUARE_DOUBLE = (200, 3000), (150, 2100)
LINEAR = (4000, 2_500_000)

CATALOG = {
    # nests/
    "alternating_sweeps": Kernel(SQUARE_DOUBLE, (N, D2, doubles(N, -0.3, 0.3),
                                                 doubles(N, -0.3, 0.3), doubles(N, 0.9, 1))),
    "cholesky": Kernel((120, 900), (D2, DOMINANT, N)),
    "cholesky_in_place": Kernel((200, 1600), (N, DOMINANT)),
    "column_means": Kernel(SQUARE_FLOAT, (F1, F2, N, N)),
    "column_spread": Kernel(SQUARE_FLOAT, (F1, F1, F2, F1, N, N)),
    "convolution_2d": Kernel((150, 2200), (F2, F2, floats("5 * 5"), N, N, "5")),
    "covariance": Kernel((100, 600), (D2, D2, D1, N, N)),
    "edit_distance": Kernel((350, 3200), (N, N, BASES, BASES, ints("(N + 1) * (N + 1)"))),
    "error_diffusion": Kernel((300, 3200), (N, N, floats("N * N", 0, 1))),
    "fir": Kernel((4000, 4_500_000), (F1, floats("N + 63"), floats("64"), N, "64")),
    "forward_substitution": Kernel((200, 2300), (N, DOMINANT, D1, D1)),
    "gauss_seidel": Kernel((200, 2300), ("2", N, D2)),
    "gram_schmidt": Kernel((90, 460), (N, N, D2, D2)),
    "interval_table": Kernel((200, 1100), (N, ints("N * N"), ints("N * N"))),
    "jacobi_2d": Kernel((150, 2500), (STEPS, N, D2, D2)),
    "jacobi_3d": Kernel((30, 190), (STEPS, N, D3, D3)),
    "lu": Kernel((120, 750), globals=("A",), element="LO_DOUBLE", prepare="lo_dominant(*A, N)"),
    "matmul_a_bt": Kernel(CUBIC_FLOAT, (F2, F2, F2, N, N, N)),
    "matmul_at_b": Kernel(CUBIC_DOUBLE, (N, N, N, D2, D2, D2)),
    "matmul_at_bt": Kernel(CUBIC_DOUBLE, (*[doubles("N * (N + 4)")] * 3, N, "N + 4", "1.5", "0.5")),
    "matmul_chain": Kernel((100, 500), globals=("A", "B", "C", "D", "T")),
    "matmul_flat": Kernel((*CUBIC_FLOAT, 3), (F2, F2, F2, N, N, N)),
    "matmul_rows": Kernel(CUBIC_DOUBLE, (ROWS, ROWS, ROWS, N)),
    "matvec": Kernel(SQUARE_FLOAT, (F1, F2, F1, N, N)),
    "matvec_transposed": Kernel(SQUARE_DOUBLE, (D1, D2, D1, N, N)),
    "rank_2k": Kernel(CUBIC_FLOAT, (F2, F2, F2, N, N)),
    "rank_k": Kernel((100, 660), (N, N, "0.5", D2, D2)),
    "stencil_columns": Kernel((30, 170), globals=("field", "laplacian")),
    "stencil_rows": Kernel(SQUARE_DOUBLE, (N, D2, D2, "0.2")),
    "symmetric_product": Kernel(CUBIC_DOUBLE, globals=("S", "B", "C"), element="LO_DOUBLE"),
    "tensor_contraction": Kernel((14, 44), globals=("C", "X", "Y")),
    "time_warp": Kernel((350, 3200), (N, N, F1, F1, floats("N * N", 0, 1))),
    "transpose": Kernel(SQUARE_FLOAT, (F2, F2, N, N)),
    "triangular_multiply": Kernel((100, 740), (N, N, F2, F2)),
    "triangular_solve": Kernel((90, 620), (D2, DOMINANT, D2, N, N)),
    "vertical_filter": Kernel((200, 2200), (*[floats("N * (N + 8)")] * 2, N, N, "N + 8", "0.25f")),
    "wave_fields": Kernel((120, 2100), (STEPS, N, N, D2, D2, D2, "0.3")),
    # loops/
    "carried_index": Kernel(LINEAR, (F1, F1, N)),
    "carried_value": Kernel(LINEAR, (F1, F1, F1, N)),
    "cheap_around_product": Kernel(LINEAR, (F1, F1, F1, F1, N)),
    "cheap_beside_sum": Kernel(LINEAR, (F1, F1, F1, F1, N)),
    "complex_butterfly": Kernel(LINEAR, (*[F1] * 6, N)),
    "fields_may_alias": Kernel(LINEAR, (record("track"), ints(N)),
                               prepare=f"*lo_argument0 = (struct track){{{ints(N)}, N, 3}}"),
    "guarded_either": Kernel(LINEAR, (F1, F1, F1, F1, N)),
    "guarded_update": Kernel(LINEAR, (F1, F1, F1, N)),
    "partial_call": Kernel(LINEAR, (F1, F1, F1, floats(N, 0, 4), N)),
    "partial_recurrence": Kernel(LINEAR, (D1, D1, D1, D1, N)),
    "partial_scatter": Kernel(LINEAR, (floats("1000"), ints(N, 1000), F1, F1, N)),
    "rename_output": Kernel(LINEAR, (F1, F1, F1, N)),
    "reorder_anti": Kernel(LINEAR, (F1, F1, NEAR_ONE, F1, N)),
    "reorder_backward": Kernel(LINEAR, (F1, F1, F1, F1, N)),
    "reorder_both": Kernel(LINEAR, (F1, F1, F1, NEAR_ONE, N)),
    "reorder_chain": Kernel(LINEAR, (*[F1] * 5, N)),
    "shortest_paths": Kernel((100, 600), (ints("N * N"), N)),
    "split_at_crossing": Kernel(LINEAR, (F1, F1, N)),
    "split_at_pivot": Kernel(LINEAR, (F1, F1, N, "N / 3")),
    "split_node": Kernel(LINEAR, (F1, F1, NEAR_ONE, N)),
    "split_on_index": Kernel(LINEAR, (F1, F1, F1, N, "N / 3")),
    "unrolled_by_hand": Kernel(LINEAR, (NEAR_ONE, NEAR_ONE, N)),
    "unsigned_window": Kernel(LINEAR, (floats("N + 5"), floats("N + 9"), "5", "9", N)),
    # missed/
    "backward_dependence": Kernel((4000,), (F1, floats("N + 1"), F1, N)),
    "bound_through_pointer": Kernel((4000,), (ints(N), ints(N), f"(int *){ints('1')}"),
                                    prepare="*lo_argument2 = N"),
    "byte_store_struct_fields": Kernel((4000,), (record("image"), "0x5a"), prepare=(
        "*lo_argument0 = (struct image){lo_random(N, LO_BYTE, 0, 256), N}")),
    "column_fill_runtime_width": Kernel((600,), (F2, "0.5f", N, N)),
    "column_scan_runtime_width": Kernel((600,), (F2, F2, N, N)),
    "many_pointers": Kernel((4000,), (*[F1] * 8, N)),
    "matmul_may_alias": Kernel((200,), (D2, D2, D2, N)),
    "recurrence_beside_parallel": Kernel((4000,), (F1, F1, F1, floats(N, 0, 1), N)),
    "triangle_mirror": Kernel((1024,), globals=("m",)),
    "unsigned_row_offset": Kernel((4000,), (floats("4 * N"), N, "3", N, "1.0001f")),
}
