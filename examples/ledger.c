/* A small bank, with a real bottleneck and a decoy.
 *
 * Two tellers post transfers, and each checks the signature while it holds the ledger's lock, so
 * they take turns. Meanwhile six auditors queue for the log's lock. They do most of the waiting,
 * but are finished well before the tellers, and so delay nothing.
 *
 * Run it with "fixed" to check signatures before taking the lock.
 */
#define _GNU_SOURCE 1
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
  TELLERS = 2,
  TRANSFERS = 60,
  AUDITORS = 6,
  AUDITS = 12,
  ACCOUNTS = 16,
};

static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t balances[ACCOUNTS];
static unsigned log_lines;
static bool fixed;

static uint64_t hash(uint64_t value, int rounds) {
  for (int i = 0; i < rounds; i++)
    value = (value ^ value >> 29) * UINT64_C(0x9e3779b97f4a7c15) + 1;
  return value;
}

static uint64_t read_transfer(uint64_t number) {
  return hash(number, 400000);
}

static uint64_t check_signature(uint64_t transfer) {
  return hash(transfer, 4000000);
}

static void post_transfer(uint64_t transfer) {
  uint64_t signature = fixed ? check_signature(transfer) : 0;
  pthread_mutex_lock(&ledger_lock);
  if (!fixed)
    signature = check_signature(transfer);
  balances[transfer % ACCOUNTS] -= 10;
  balances[signature % ACCOUNTS] += 10;
  pthread_mutex_unlock(&ledger_lock);
}

static void *teller(void *unused) {
  pthread_setname_np(pthread_self(), "teller");
  for (uint64_t number = 0; number < TRANSFERS; number++)
    post_transfer(read_transfer(number));
  return NULL;
}

static void write_log(void) {
  const struct timespec slow_disk = {.tv_nsec = 4000000};
  pthread_mutex_lock(&log_lock);
  nanosleep(&slow_disk, NULL);
  log_lines++;
  pthread_mutex_unlock(&log_lock);
}

static void *auditor(void *unused) {
  const struct timespec reading = {.tv_nsec = 500000};
  pthread_setname_np(pthread_self(), "auditor");
  for (int i = 0; i < AUDITS; i++) {
    nanosleep(&reading, NULL);
    write_log();
  }
  return NULL;
}

int main(int argc, char **argv) {
  fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
  pthread_t threads[TELLERS + AUDITORS];
  for (int i = 0; i < TELLERS; i++)
    pthread_create(&threads[i], NULL, teller, NULL);
  for (int i = TELLERS; i < TELLERS + AUDITORS; i++)
    pthread_create(&threads[i], NULL, auditor, NULL);
  for (int i = 0; i < TELLERS + AUDITORS; i++)
    pthread_join(threads[i], NULL);

  printf("%d transfers, %u log lines, first balance %lld\n", TELLERS * TRANSFERS, log_lines,
         (long long)balances[0]);
  return 0;
}
