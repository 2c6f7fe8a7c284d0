// Runs a Java program's main method as any host would: through gangway.h and the shared library,
// with no permission but those on its command line. compare.py --host runs the programs with it.
//
// Usage: main_host [--allow=PERMISSION | --read=PATH | --write=PATH | OPTION]... CLASS [WORD]...
//
// It ends a program as `java` does. The main thread ends, then every other thread that is no
// daemon, and then the shutdown hooks run. The VM is freed before the process exits.
#include <gangway.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { PROGRAM_FAILED = 1, HOST_FAILED = 70 };

#define TRY(call)                \
  do {                           \
    gw_error* failure = (call);  \
    if (failure) return failure; \
  } while (0)

typedef struct {
  gw_config* config;
  char** words;  // The class, and then its arguments.
  gw_vm* vm;
  bool main_threw;
} program;

static unsigned permission_named(const char* name) {
  static const struct {
    const char* name;
    gw_permission permission;
  } known[] = {{"all-files", GW_ALLOW_ALL_FILES},       {"environment", GW_ALLOW_ENVIRONMENT},
               {"file-mapping", GW_ALLOW_FILE_MAPPING}, {"stdin", GW_ALLOW_STDIN},
               {"subprocesses", GW_ALLOW_SUBPROCESSES}, {"trusted", GW_ALLOW_TRUSTED}};
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
    if (strcmp(name, known[i].name) == 0) return known[i].permission;
  }
  fprintf(stderr, "main_host: no permission is called %s\n", name);
  exit(HOST_FAILED);
}

// The rest of `word`, or NULL if it does not begin with `prefix`.
static const char* after(const char* prefix, const char* word) {
  return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

// Gives the first word that is no option.
static char** configure(gw_config* config, char** words) {
  for (; *words && **words == '-'; words++) {
    const char* permission = after("--allow=", *words);
    const char* readable = after("--read=", *words);
    const char* writable = after("--write=", *words);
    const char* sockets = after("--sockets=", *words);
    if (sockets) {
      gw_config_allow_connect(config, sockets);
      gw_config_allow_listen(config, sockets);
    } else if (permission) {
      gw_config_allow(config, permission_named(permission));
    } else if (readable) {
      gw_config_allow_path(config, readable, GW_READ_ONLY);
    } else if (writable) {
      gw_config_allow_path(config, writable, GW_READ_WRITE);
    } else {
      gw_config_add_option(config, *words);
    }
  }
  return words;
}

static gw_error* call(gw_vm* vm, const char* class_name, const char* declaration,
                      const gw_value* arguments, size_t count, gw_value* result) {
  gw_method method;
  TRY(gw_find_method(vm, class_name, declaration, &method));
  return gw_call(vm, method, arguments, count, result);
}

static gw_error* report_uncaught(gw_vm* vm, gw_local exception) {
  gw_value arguments[3] = {[2] = gw_object(exception)};
  TRY(call(vm, "java.lang.Thread", "currentThread()", NULL, 0, &arguments[1]));
  TRY(call(vm, "java.lang.Thread", "getUncaughtExceptionHandler()", &arguments[1], 1, arguments));
  return call(vm, "java.lang.Thread.UncaughtExceptionHandler",
              "uncaughtException(Thread, Throwable)", arguments, 3, NULL);
}

static gw_error* run_main(program* run) {
  TRY(gw_vm_new(run->config, &run->vm));
  gw_vm* vm = run->vm;
  gw_scope until_the_thread_ends;
  TRY(gw_scope_open(vm, &until_the_thread_ends));
  size_t count = 0;
  while (run->words[count + 1]) count++;
  gw_local array;
  TRY(gw_array_new(vm, "java.lang.String", count, &array));
  for (size_t i = 0; i < count; i++) TRY(gw_array_set(vm, array, i, gw_text(run->words[i + 1])));

  const gw_value argument = gw_object(array);
  gw_error* error = call(vm, run->words[0], "static void main(String[])", &argument, 1, NULL);
  const gw_local exception = gw_error_exception(error);
  if (exception.id == 0) return error;
  gw_error_free(error);
  run->main_threw = true;
  return report_uncaught(vm, exception);
}

// The thread that makes a VM is its thread "main". Others may join that, so it must be able to end.
static void* main_thread(void* run) { return run_main(run); }

// Joins each thread that is alive now, unless it is a daemon or the caller.
static gw_error* join_user_threads(gw_vm* vm, bool* joined_any) {
  gw_value self, threads;
  TRY(call(vm, "java.lang.Thread", "currentThread()", NULL, 0, &self));
  TRY(call(vm, "java.lang.Thread", "getAllStackTraces()", NULL, 0, &threads));
  TRY(call(vm, "java.util.Map", "keySet()", &threads, 1, &threads));
  TRY(call(vm, "java.util.Set", "toArray()", &threads, 1, &threads));
  size_t count;
  TRY(gw_array_length(vm, threads.as.object, &count));
  *joined_any = false;
  for (size_t i = 0; i < count; i++) {
    gw_value thread, is_daemon;
    bool is_self;
    TRY(gw_array_get(vm, threads.as.object, i, &thread));
    TRY(gw_is_same(vm, thread.as.object, self.as.object, &is_self));
    TRY(call(vm, "java.lang.Thread", "isDaemon()", &thread, 1, &is_daemon));
    if (is_self || is_daemon.as.z) continue;
    TRY(call(vm, "java.lang.Thread", "join()", &thread, 1, NULL));
    *joined_any = true;
  }
  return NULL;
}

// When all goes well it gives GW_ERROR_EXIT.
static gw_error* end_program(const program* run) {
  gw_scope until_the_vm_ends;
  TRY(gw_scope_open(run->vm, &until_the_vm_ends));
  for (bool joined_any = true; joined_any;) TRY(join_user_threads(run->vm, &joined_any));
  const gw_value code = gw_int(run->main_threw ? PROGRAM_FAILED : 0);
  return call(run->vm, "java.lang.System", "exit(int)", &code, 1, NULL);
}

int main(int argc, char** argv) {
  program run = {.config = gw_config_new()};
  run.words = configure(run.config, argv + 1);
  pthread_t thread;
  void* outcome = NULL;
  if (!*run.words || pthread_create(&thread, NULL, main_thread, &run) != 0 ||
      pthread_join(thread, &outcome) != 0) {
    fputs("main_host: no class is named, or no thread can run it\n", stderr);
    return HOST_FAILED;
  }
  gw_error* end = outcome ? outcome : end_program(&run);
  gw_error* not_freed = gw_vm_free(run.vm);
  const bool exited = gw_error_get_kind(end) == GW_ERROR_EXIT && !not_freed;
  if (!exited) fprintf(stderr, "main_host: %s\n", gw_error_text(not_freed ? not_freed : end));
  const int code = exited ? gw_error_exit_code(end) : HOST_FAILED;
  gw_error_free(end);
  gw_error_free(not_freed);
  gw_config_free(run.config);
  return code;
}
