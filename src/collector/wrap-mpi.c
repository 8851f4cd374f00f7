/* MPI's blocking calls, and those that let another rank go on. No header is needed: handles are
 * passed on as words, so one build serves Open MPI and the MPICH family. */
#include "collector/runtimes.h"
#include "collector/waits.h"

/* Each call, with the argument that is its communicator and, if it has one, its peer's rank. */
/* clang-format off */
#define COLLECTIVES(X) \
  X(Barrier, a) X(Bcast, e) X(Reduce, g) X(Allreduce, f) X(Gather, h) X(Gatherv, i) \
  X(Scatter, h) X(Scatterv, i) X(Allgather, g) X(Allgatherv, h) X(Alltoall, g) X(Alltoallv, i) \
  X(Reduce_scatter, f) X(Scan, f) X(Exscan, f) X(Comm_split, a) X(Comm_dup, a) \
  X(Win_create, e) X(Win_allocate, d)
#define EXCHANGES(X) \
  X(Send, f, d) X(Ssend, f, d) X(Recv, f, d) X(Probe, c, a) X(Sendrecv, k, ANY) \
  X(Wait, 0, ANY) X(Waitall, 0, ANY) X(Waitany, 0, ANY) X(Waitsome, 0, ANY) X(Win_fence, 0, ANY)
#define MESSAGES(X) \
  X(Isend, f, d) X(Issend, f, d) X(Irecv, f, d) \
  X(Accumulate, 0, ANY) X(Fetch_and_op, 0, ANY) X(Compare_and_swap, 0, ANY)
#define ENDS(X) X(Init, 0) X(Init_thread, 0) X(Finalize, 0)
#define HELPERS(X) \
  X(Comm_size, 0) X(Comm_test_inter, 0) X(Comm_group, 0) X(Group_translate_ranks, 0) \
  X(Group_free, 0) X(Comm_free, 0)
#define ALL(X) HELPERS(X) COLLECTIVES(X) EXCHANGES(X) MESSAGES(X) ENDS(X)
/* clang-format on */

#define ANY ((Word)TL_RAW_ANY_PEER)
#define INDEX(name, ...) CALL_##name,
#define PROFILING_NAME(name, ...) "PMPI_" #name,
#define PLAIN_NAME(name, ...) "MPI_" #name,

enum {
  ALL(INDEX) WORLD,
  N_NAMES
};
_Static_assert(N_NAMES <= TL_MOST_FORWARDS, "a runtime holds them all");

/* Each name is passed on to the same, so that another tool in between still sees the call. */
static TlFamily profiling = {
    (const char *const[]){ALL(PROFILING_NAME) "ompi_mpi_comm_world", NULL}};
static TlFamily plain = {(const char *const[]){ALL(PLAIN_NAME) NULL}};

/* What Open MPI or the MPICH family calls MPI_COMM_WORLD. A program may have a copy of the first.
 */
static Word world;
#define MPICH_WORLD 0x44000000

#define ASK(name, ...) ASK_(name, __VA_ARGS__, 0, 0, 0, 0)
#define ASK_(name, p, q, r, s, t, ...)                                                             \
  mpi->functions[CALL_##name]((Word)(p), (Word)(q), (Word)(r), (Word)(s), (Word)(t), 0, 0, 0, 0,   \
                              0, 0, 0)

/* Turns ranks in a communicator into those in the world. */
static void translate(const TlRuntime *mpi, Word communicator, int count, const int *from,
                      int *to) {
  Word own = 0, all = 0;
  ASK(Comm_group, communicator, &own);
  ASK(Comm_group, world, &all);
  ASK(Group_translate_ranks, own, count, from, all, to);
  ASK(Group_free, &own);
  ASK(Group_free, &all);
}

/* A number that is the same in each member, made from who the members are. Bit 0 says that they are
 * the world in its order. 0 for a communicator between two groups. */
static uint32_t describe(const TlRuntime *mpi, Word communicator) {
  int is_between = 0, size = 0, everyone = 0;
  if ((int)ASK(Comm_test_inter, communicator, &is_between) != 0 || is_between)
    return 0;
  ASK(Comm_size, communicator, &size);
  ASK(Comm_size, world, &everyone);
  uint32_t hash = 0;
  bool is_world = size == everyone;
  for (int first = 0; first < size; first += 64) {
    int from[64], to[64], count = size - first < 64 ? size - first : 64;
    for (int i = 0; i < count; i++)
      from[i] = to[i] = first + i;
    translate(mpi, communicator, count, from, to);
    for (int i = 0; i < count; i++) {
      hash = (hash + (uint32_t)to[i] + 1) * 0x9e3779b1U;
      is_world &= to[i] == from[i];
    }
  }
  return is_world ? 1 : (hash | 2) & ~1U;
}

/* A communicator's low half, above its description. */
static _Atomic uint64_t described[64];

static _Atomic uint64_t *slot_of(Word communicator) {
  return &described[(uint32_t)communicator * 0x9e3779b1U >> 26];
}

static uint32_t group_of(const TlRuntime *mpi, Word communicator) {
  uint64_t entry = *slot_of(communicator);
  if (!world || !(uint32_t)communicator || !tl_log_is_recording())
    return 0;
  if (entry >> 32 != (uint32_t)communicator)
    *slot_of(communicator) = entry = (uint64_t)communicator << 32 | describe(mpi, communicator);
  return (uint32_t)entry;
}

static uint64_t peer_of(const TlRuntime *mpi, Word communicator, Word peer) {
  int given = (int)peer, found = given, size = 0;
  uint32_t group = given < 0 ? 0 : group_of(mpi, communicator);
  if (group > 1 && (int)ASK(Comm_size, communicator, &size) == 0 && given < size)
    translate(mpi, communicator, 1, &given, &found);
  return group ? (uint64_t)found : ANY;
}

static void note_message(const TlCaller *caller, uint64_t peer) {
  tl_log_note(TL_RAW_RECORDING, caller, (TlRawEvent){.type = TL_RAW_MESSAGE, .value = peer});
}

#define WRAP_ONE(function, family, name, before, after)                                            \
  Word function(TL_WORDS);                                                                         \
  TL_WRAPPER Word function(TL_WORDS) {                                                             \
    Word site = (Word)__builtin_return_address(0);                                                 \
    TlForward real = tl_runtimes_find(&(family), site, NULL)->functions[CALL_##name];              \
    if (tl_self.enclosed & 1)                                                                      \
      return real(TL_PASS);                                                                        \
    const TlRuntime *mpi = tl_runtimes_find(&profiling, site, NULL);                               \
    TlWait wait = {.caller = TL_CALLER_OF("MPI_" #name)};                                          \
    before;                                                                                        \
    tl_self.enclosed |= 1;                                                                         \
    Word result = real(TL_PASS);                                                                   \
    tl_self.enclosed &= ~UINT64_C(1);                                                              \
    after;                                                                                         \
    return result;                                                                                 \
  }
/* Fortran's bindings call the second name directly. */
#define WRAP(name, before, after)                                                                  \
  WRAP_ONE(MPI_##name, plain, name, before, after)                                                 \
  WRAP_ONE(PMPI_##name, profiling, name, before, after)

static void begin(TlWait *wait, TlRawKind kind, uint64_t value) {
  wait->object.kind = (uint8_t)kind;
  wait->value = value;
  tl_wait_begin(wait);
}

static void find_world(const TlRuntime *mpi) {
  void *copy = mpi->functions[WORLD] ? dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") : NULL;
  world = copy ? (Word)copy : mpi->functions[WORLD] ? (Word)mpi->functions[WORLD] : MPICH_WORLD;
  if (!copy)
    dlerror();
}

#define END tl_wait_end(&wait, TL_RAW_DONE, 0)
#define COLLECTIVE(name, communicator)                                                             \
  WRAP(name, begin(&wait, TL_RAW_COLLECTIVE, group_of(mpi, communicator)), END)
#define EXCHANGE(name, communicator, peer)                                                         \
  WRAP(name, begin(&wait, TL_RAW_EXCHANGE, peer_of(mpi, communicator, peer)), END)
#define MESSAGE(name, communicator, peer)                                                          \
  WRAP(name, note_message(wait.caller, peer_of(mpi, communicator, peer)), )
#define START_OR_END(name, unused)                                                                 \
  WRAP(name, (find_world(mpi), begin(&wait, TL_RAW_START_OR_END, 1)), END)

COLLECTIVES(COLLECTIVE)
EXCHANGES(EXCHANGE)
MESSAGES(MESSAGE)
ENDS(START_OR_END)
/* Its handle may be given to another. */
WRAP(Comm_free,
     ((void)mpi, (void)wait, a ? atomic_store(slot_of(*(const uint32_t *)a), 0) : (void)0), )
