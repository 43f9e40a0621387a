/* Runs each kernel's reference and candidate on the same inputs and prints how they differ:

     driver FIRST-INPUT INPUT-COUNT

     differ KERNEL INPUT KIND TEXT       KIND is wrong-result, trap or invalid-kernel
     flags KERNEL INPUT REFERENCE CANDIDATE TEXT
     count KERNEL NAME NUMBER

   The reference traps on signed overflow; such an input is discarded.  Kernels run on a thread
   with a small stack. */
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "input.h"

enum { PAGES = LO_REGION / LO_PAGE, WRITABLE = PROT_READ | PROT_WRITE };
enum { STACK_BYTES = 128 << 10, RECURSION_DEPTH = 3, LARGEST_EXACT = 1 << 16 };

typedef struct outcome {
  int signal, flags, error;
  lo_results results;
} outcome;

/* Incremented by the code that the plugin emits under count-versions. */
unsigned long loopopt_version_counts[2];

static lo_input input;
static char before[LO_MAX_ARRAYS][LO_REGION], expected[LO_MAX_ARRAYS][LO_REGION];
static unsigned char rights[LO_MAX_ARRAYS][PAGES]; /* what the reference needed of each page */
static volatile sig_atomic_t running, learning;
static sigjmp_buf escape;
static const lo_kernel *tried;
static void (*entry)(void); /* its reference or its candidate */
static int depth;

void lo_recur(void) {
  if (depth++ < RECURSION_DEPTH)
    tried->call(entry, &input.arguments);
}

void lo_note(long value) {
  input.arguments.results->notes = input.arguments.results->notes * 31 + (unsigned long)value + 1;
}

static void protect(char *begin, size_t length, int allowed) {
  if (mprotect(begin, length, allowed))
    abort();
}

/* A page's first fault makes it readable, its second writable. */
static bool grant(const char *address) {
  for (int w = 0; w < input.window_count; w++) {
    const lo_window *window = &input.windows[w];
    if (window->region && address >= window->begin && address < window->begin + window->length) {
      size_t page = (size_t)(address - window->begin) / LO_PAGE;
      rights[w][page] = rights[w][page] ? WRITABLE : PROT_READ;
      protect(window->begin + page * LO_PAGE, LO_PAGE, rights[w][page]);
      return true;
    }
  }
  return false;
}

static void on_signal(int number, siginfo_t *information, void *context) {
  (void)context;
  if (!running)
    _exit(EXIT_FAILURE);
  if (number != SIGSEGV || !learning || !grant(information->si_addr))
    siglongjmp(escape, number);
}

static void protect_regions(int allowed) {
  for (int w = 0; input.watched && w < input.window_count; w++)
    if (input.windows[w].region)
      protect(input.windows[w].region, LO_REGION, allowed);
}

/* Whatever lies between two elements that the source reads belongs to the same object. */
static void apply_rights(void) {
  for (int w = 0; input.watched && w < input.window_count; w++) {
    size_t end = input.windows[w].length / LO_PAGE;
    while (end && !rights[w][end - 1])
      end--;
    for (size_t page = 0, seen = 0; page < end; page++) {
      seen |= rights[w][page];
      if (seen)
        protect(input.windows[w].begin + page * LO_PAGE, LO_PAGE, rights[w][page] | PROT_READ);
    }
  }
}

static void limit_time(long milliseconds) {
  struct itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
  setitimer(ITIMER_PROF, &timer, NULL);
}

static void run(const lo_kernel *kernel, bool is_reference, outcome *result) {
  memset(result, 0, sizeof *result);
  input.arguments.results = &result->results;
  protect_regions(PROT_NONE);
  learning = is_reference;
  entry = is_reference ? kernel->reference : kernel->candidate;
  depth = 0;
  if (is_reference)
    memset(rights, 0, sizeof rights);
  else
    apply_rights();
  switch (sigsetjmp(escape, 1)) {
  case 0:
    running = true;
    limit_time(is_reference && input.may_stray ? 50 : 2000);
    errno = input.arguments.bound == &errno ? (int)input.arguments.sizes[0] : 0;
    feclearexcept(FE_ALL_EXCEPT);
    kernel->call(entry, &input.arguments);
    result->flags = fetestexcept(FE_ALL_EXCEPT);
    result->error = lo_math_sets_errno ? errno : 0;
    break;
  case SIGSEGV:
  case SIGBUS:
    result->signal = SIGSEGV;
    break;
  case SIGPROF:
    result->signal = SIGPROF;
    break;
  default:
    result->signal = SIGFPE;
  }
  limit_time(0);
  running = false;
  protect_regions(WRITABLE);
}

static double real_at(const void *cell, lo_element element) {
  return element == LO_FLOAT ? *(const float *)cell : *(const double *)cell;
}

static bool count_as_equal(double a, double b) {
  return (isnan(a) && isnan(b)) || (tried->values != LO_ANY && a == b);
}

static bool all_are_small(const void *cells, size_t length, lo_element element) {
  for (size_t at = 0; element <= LO_DOUBLE && at < length; at += lo_element_size(element))
    if (fabs(real_at((const char *)cells + at, element)) > LARGEST_EXACT)
      return false;
  return true;
}

/* Whether the reference kept to the values that its kernel allows. */
static bool is_allowed(const outcome *want) {
  if (tried->values != LO_EXACT)
    return tried->values == LO_ANY || !(want->flags & (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
  for (const lo_window *w = input.windows; w < input.windows + input.window_count; w++)
    if (!all_are_small(w->begin, w->length, w->array->element))
      return false;
  return !want->flags && all_are_small(want->results.real, sizeof want->results.real, LO_DOUBLE);
}

/* The offset of the first element that differs, or -1.  Any NaN equals any NaN. */
static long difference(const void *left, const void *right, size_t length, lo_element element) {
  if (!memcmp(left, right, length))
    return -1;
  size_t size = lo_element_size(element);
  for (size_t at = 0; at < length; at += size) {
    const void *a = (const char *)left + at;
    const void *b = (const char *)right + at;
    if (memcmp(a, b, size) != 0 &&
        !(element <= LO_DOUBLE && count_as_equal(real_at(a, element), real_at(b, element))))
      return (long)at;
  }
  return -1;
}

static void describe_input(const lo_kernel *kernel) {
  for (int s = 0; s < LO_SIZES; s++)
    if (kernel->powers[s])
      printf(" %c=%ld", "nmpqr"[s], input.arguments.sizes[s]);
  printf("%s%s%s%s%s\n", input.overlapping ? " overlapping" : "",
         input.odd_strides ? " odd-strides" : "", input.special_values ? " special-values" : "",
         input.watched ? " protected-pages" : "", input.bound_aliased ? " bound-aliased" : "");
}

static void report(const lo_kernel *kernel, int number, const char *kind, const char *text) {
  printf("differ %s %d %s %s;", kernel->name, number, kind, text);
  describe_input(kernel);
}

static const char *signal_text(int number) {
  return number == SIGSEGV ? "forbidden access" : number == SIGPROF ? "no end" : "arithmetic trap";
}

static void compare(const lo_kernel *kernel, int number, const outcome *want, const outcome *got) {
  if (got->signal) {
    report(kernel, number, "trap", signal_text(got->signal));
    return;
  }
  for (int w = 0; w < input.window_count; w++) {
    const lo_window *window = &input.windows[w];
    long at = difference(expected[w], window->begin, window->length, window->array->element);
    if (at >= 0) {
      printf("differ %s %d wrong-result element %ld of %s;", kernel->name, number,
             (window->begin + at - window->origin) / (long)lo_element_size(window->array->element),
             window->array->name);
      describe_input(kernel);
      return;
    }
  }
  if (difference(want->results.real, got->results.real, sizeof got->results.real, LO_DOUBLE) >= 0 ||
      memcmp(want->results.whole, got->results.whole, sizeof got->results.whole) != 0 ||
      want->results.returned != got->results.returned || want->results.notes != got->results.notes)
    report(kernel, number, "wrong-result", "live-out value");
  else if (want->error != got->error)
    report(kernel, number, "wrong-result", "errno");
  else if (want->flags != got->flags && kernel->values == LO_ANY) {
    printf("flags %s %d %d %d", kernel->name, number, want->flags, got->flags);
    describe_input(kernel);
  }
}

/* False if the input is not a valid one. */
static bool try_input(const lo_kernel *kernel, int number) {
  outcome want;
  outcome got;
  if (!lo_make_input(kernel, number, &input))
    return false;
  for (int w = 0; w < input.window_count; w++)
    memcpy(before[w], input.windows[w].begin, input.windows[w].length);
  run(kernel, true, &want);
  if (want.signal && want.signal != SIGFPE && !input.may_stray)
    report(kernel, number, "invalid-kernel", signal_text(want.signal));
  if (want.signal || !is_allowed(&want))
    return false;
  for (int w = 0; w < input.window_count; w++) {
    memcpy(expected[w], input.windows[w].begin, input.windows[w].length);
    memcpy(input.windows[w].begin, before[w], input.windows[w].length);
  }
  run(kernel, false, &got);
  compare(kernel, number, &want, &got);
  return true;
}

typedef struct inputs {
  int first, count;
  volatile int *current; /* shared with the parent, which names the input if this process dies */
} inputs;

static void *try_inputs(void *argument) {
  const inputs *wanted = argument;
  static const char *const names[] = {"run",           "discarded",     "overlapping",
                                      "protected",     "bound-aliased", "original-taken",
                                      "new-nest-taken"};
  unsigned long counts[sizeof names / sizeof *names] = {0};
  for (int number = wanted->first; number < wanted->first + wanted->count; number++) {
    *wanted->current = number;
    bool ran = try_input(tried, number);
    counts[!ran]++;
    counts[2] += ran && input.overlapping;
    counts[3] += ran && input.watched;
    counts[4] += ran && input.bound_aliased;
  }
  memcpy(&counts[5], loopopt_version_counts, sizeof loopopt_version_counts);
  for (size_t c = 0; c < sizeof names / sizeof *names; c++)
    printf("count %s %s %lu\n", tried->name, names[c], counts[c]);
  exit(EXIT_SUCCESS); /* the thread may not end in a team of OpenMP that a trap has left */
}

static int try_kernel(const lo_kernel *kernel, inputs wanted) {
  pthread_t thread;
  pthread_attr_t attributes;
  sigset_t timer;
  tried = kernel;
  sigemptyset(&timer);
  sigaddset(&timer, SIGPROF);
  return pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, STACK_BYTES) ||
         pthread_create(&thread, &attributes, try_inputs, &wanted) ||
         pthread_sigmask(SIG_BLOCK, &timer, NULL) || pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
  if (argc != 3) {
    (void)fputs("usage: driver FIRST-INPUT INPUT-COUNT\n", stderr);
    return EXIT_FAILURE;
  }
  int *current = mmap(NULL, sizeof *current, WRITABLE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (current == MAP_FAILED || !lo_map_regions()) {
    perror("driver: mmap");
    return EXIT_FAILURE;
  }
  const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
  for (size_t s = 0; s < sizeof signals / sizeof *signals; s++)
    sigaction(signals[s], &action, NULL);
  for (const lo_kernel *const *kernel = lo_kernels; *kernel; kernel++) {
    if (!(*kernel)->candidate)
      continue;
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0)
      return try_kernel(*kernel, (inputs){(int)strtol(argv[1], NULL, 10),
                                          (int)strtol(argv[2], NULL, 10), current});
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
      perror("driver: fork");
      return EXIT_FAILURE;
    }
    if (status)
      printf("differ %s %d trap the process died\n", (*kernel)->name, *current);
  }
  return EXIT_SUCCESS;
}
