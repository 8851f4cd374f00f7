/* Opens any bytes as a result, and reads all of it. */
#include "fuzz/target.h"
#include "store/walk.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_write_file(data, size);
  walk_result(FUZZ_FILE);
  return 0;
}
