/* Stands in for TSVC's header when a kernel is compiled, so that a contender compiles the kernel
   alone and not the suite's set-up code. The names and sizes are the ones the kernels expect. */
#define LEN_1D 32000
#define LEN_2D 256
#define ABS __builtin_fabsf
#define ALIGNED __attribute__((aligned(64)))

typedef float real_t;
typedef real_t lo_matrix[LEN_2D][LEN_2D];

ALIGNED real_t a[LEN_1D], b[LEN_1D], c[LEN_1D], d[LEN_1D], e[LEN_1D], x[LEN_1D];
ALIGNED real_t flat_2d_array[LEN_2D * LEN_2D];
ALIGNED lo_matrix aa, bb, cc, tt;
ALIGNED int indx[LEN_1D];
real_t *restrict xx, *yy;

struct args_t {
  void *restrict arg_info;
};

float sinf(float), cosf(float);
int dummy(real_t *, real_t *, real_t *, real_t *, real_t *, lo_matrix, lo_matrix, lo_matrix,
          real_t);

extern int lo_tsvc_repetitions;
void lo_restore(void), lo_start_clock(void);
_Noreturn void lo_tsvc_exit(int status);

#define initialise_arrays(name) lo_restore()
#define calc_checksum(name) 0
#define exit lo_tsvc_exit
