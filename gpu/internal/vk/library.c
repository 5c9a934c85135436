// Opening a shared library on each system. Apart from vk.h, since windows.h defines some of its names as macros.
#ifdef _WIN32
#include <windows.h>

void *farfieldLibrary(const char *name, int loaded) { return loaded ? GetModuleHandleA(name) : LoadLibraryA(name); }
void *farfieldSymbol(void *library, const char *name) { return (void *)GetProcAddress(library, name); }
#else
#include <dlfcn.h>

void *farfieldLibrary(const char *name, int loaded) { return dlopen(name, RTLD_NOW | (loaded ? RTLD_NOLOAD : 0)); }
void *farfieldSymbol(void *library, const char *name) { return dlsym(library, name); }
#endif
