// A C++ host that loads Gangway late, and whose exceptions must work before, during and after.
// Usage: dlopen_host libgangway.so plugins.jar
#include <dlfcn.h>
#include <gangway.h>

#include <cstdio>
#include <stdexcept>
#include <thread>

namespace {

#define LOADED(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_DEFAULT, #name))

void ThrowAndCatch(const char* when) {
  try {
    throw std::runtime_error(when);
  } catch (const std::exception& caught) {
    std::puts(caught.what());
  }
}

gw_error* HostLanguage(gw_vm*, void*, const gw_value*, size_t, gw_value* result) {
  ThrowAndCatch("during");
  *result = gw_text("C++");
  return nullptr;
}

gw_error* Greet(gw_vm* vm) {
  gw_method greet;
  gw_value greeting;
  gw_value name = gw_text("world");
  char text[64] = "";
  gw_error* error = LOADED(gw_bind)(vm, "Adder", "hostLanguage", HostLanguage, nullptr, nullptr);
  if (!error) error = LOADED(gw_find_method)(vm, "Adder", "greet", &greet);
  if (!error) error = LOADED(gw_call)(vm, greet, &name, 1, &greeting);
  if (!error) error = LOADED(gw_string_read)(vm, greeting.as.object, text, sizeof text, nullptr);
  std::puts(text);
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  ThrowAndCatch("before");
  void* library = argc == 3 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : nullptr;
  if (library == nullptr) return 2;
  gw_error* error = nullptr;
  // The thread ends after dlclose, which must not unload what its exit calls.
  std::thread([&] {
    gw_config* config = LOADED(gw_config_new)();
    LOADED(gw_config_add_class_path)(config, argv[2]);
    gw_vm* vm;
    error = LOADED(gw_vm_new)(config, &vm);
    if (!error) error = Greet(vm);
    if (!error) error = LOADED(gw_vm_free)(vm);
    LOADED(gw_config_free)(config);
    dlclose(library);
  }).join();
  ThrowAndCatch("after");
  return error == nullptr ? 0 : 1;
}
