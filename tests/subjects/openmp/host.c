/* Knows nothing of OpenMP. Loads each plug-in locally and runs it, and then unloads them. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv) {
  void *plugins[8] = {NULL};
  for (int i = 1; i < argc && i < 8; i++) {
    if (!(plugins[i] = dlopen(argv[i], RTLD_LAZY | RTLD_LOCAL)))
      return 1;
    ((void (*)(void))dlsym(plugins[i], "run_all"))();
  }
  for (int i = 1; i < argc && i < 8; i++)
    dlclose(plugins[i]);
  return 0;
}
