/* Reads a sound file whose events make no sense, which checksums keep the result fuzzer from. */
#include "fuzz/target.h"
#include "store/walk.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  walk_save_forgery(FUZZ_FILE, data, size);
  walk_result(FUZZ_FILE);
  return 0;
}
