/* Nothing in the loop stores to `payload`, yet its load may not be hoisted above
   the acquire load: another thread writes it while the loop spins.  Hoisting
   the atomic load itself, or sinking the atomic store, never terminates. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int spinning, ready;
static unsigned payload = 1, out[128];

__attribute__((noipa)) void kernel(int n) {
  for (int i = 0; i < n;) {
    atomic_store_explicit(&spinning, 1, memory_order_release);
    if (atomic_load_explicit(&ready, memory_order_acquire)) {
      out[i] = payload + i;
      i++;
    }
  }
}

static void *producer(void *unused) {
  while (!atomic_load(&spinning))
    sched_yield();
  payload = 500;
  atomic_store(&ready, 1);
  return unused;
}

int main(void) {
  pthread_t t;
  if (pthread_create(&t, NULL, producer, NULL))
    return 99;
  kernel(128);
  pthread_join(t, NULL);
  for (unsigned i = 0; i < 128; i++)
    if (out[i] != 500 + i)
      return 1;
  return 0;
}
