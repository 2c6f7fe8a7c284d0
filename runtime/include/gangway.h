/* Gangway: a Java virtual machine for host programs. Valid C99 and C++.
 *
 * Conventions
 *
 * Errors. A function that can fail returns a gw_error*: NULL on success, otherwise an error that
 *   the caller owns and gives to gw_error_free. Nothing is left pending, and nothing unwinds
 *   through the host. After a failure, what an `out` parameter points to is zero.
 * Ownership. What a gw_X_new makes, gw_X_free frees; freeing NULL or a zeroed handle does nothing.
 *   Strings and bytes passed in are copied. A callback's `data` belongs to Gangway from the call
 *   that passes it: `destroy`, unless NULL, gets it exactly once, even if that call fails, and
 *   must not use the VM.
 * Handles are numbers in small structs, never addresses. A stale handle, or another VM's, is a
 *   GW_ERROR_MISUSE, but for those that a tenant inherits. All of a VM's handles end with it.
 * Threads. Any thread may use any VM, also many at once; each becomes a Java thread by itself.
 *   Only a gw_config and a gw_local belong to one thread at a time. Callbacks run with no lock
 *   held, on a stack of the VM's with at least 128 KiB free, and must return normally.
 * Text is standard UTF-8. Names and paths end in NUL; other text comes with its length in bytes.
 * Time is in nanoseconds, and memory in bytes. As a limit, 0 means none.
 * Structs that Gangway fills may gain fields at their end, and enums may gain values.
 */
#ifndef GANGWAY_H_
#define GANGWAY_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Of this header; gw_version gives the library's. */
#define GW_VERSION "0.1.0"

#define GW_API __attribute__((visibility("default")))

#define GW_MILLISECOND UINT64_C(1000000)
#define GW_SECOND UINT64_C(1000000000)

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
typedef struct gw_config gw_config;
typedef struct gw_vm gw_vm;
typedef struct gw_template gw_template;
typedef struct gw_error gw_error;
typedef struct gw_pending gw_pending;

typedef struct gw_method { uint64_t id; } gw_method;
typedef struct gw_field { uint64_t id; } gw_field;
typedef struct gw_scope { uint64_t id; } gw_scope;
typedef struct gw_local { uint64_t id; } gw_local; /* Zero is Java's null. */
typedef struct gw_root { uint64_t id; } gw_root;
typedef struct gw_weak { uint64_t id; } gw_weak;
typedef struct gw_loan { uint64_t id; } gw_loan;
typedef struct gw_task { uint64_t id; } gw_task;
typedef struct gw_listener { uint64_t id; } gw_listener;
/* clang-format on */

typedef void (*gw_destructor)(void* data);

/* "MAJOR.MINOR.PATCH". */
GW_API const char* gw_version(void);

/* ---- Errors ------------------------------------------------------------------------------- */

typedef enum gw_error_kind {
  GW_OK,                  /* The kind of NULL. */
  GW_ERROR_EXCEPTION,     /* The guest threw. */
  GW_ERROR_OUT_OF_MEMORY, /* An OutOfMemoryError, or no room under the memory limit. */
  GW_ERROR_TIMEOUT,       /* A time limit or a budget of processor time has run out. */
  GW_ERROR_INTERRUPTED,   /* By gw_interrupt, gw_task_cancel or gw_vm_free. */
  GW_ERROR_EXIT,          /* The guest called System.exit. */
  GW_ERROR_DENIED,        /* A permission is missing. */
  GW_ERROR_MISUSE,        /* The host broke a rule of this header. */
  GW_ERROR_NOT_FOUND,     /* No such class, member or path. */
  GW_ERROR_SYSTEM         /* The class library is missing, or the system refused a resource. */
} gw_error_kind;

/* An error holds nothing of its VM, and may outlive it. Its strings live as long as it does, and
 * are empty, never NULL, where they do not apply. */
GW_API gw_error_kind gw_error_get_kind(const gw_error* error);
/* One description for people; for an exception, "java.lang.Error: message". */
GW_API const char* gw_error_text(const gw_error* error);
/* Of an exception: its class, its message, and its stack trace with one frame a line. */
GW_API const char* gw_error_class(const gw_error* error);
GW_API const char* gw_error_message(const gw_error* error);
GW_API const char* gw_error_trace(const gw_error* error);
/* Owned by `error`; NULL if there is none. */
GW_API const gw_error* gw_error_cause(const gw_error* error);
/* The exception itself, until the next one reaches the host on this thread. */
GW_API gw_local gw_error_exception(const gw_error* error);
GW_API int gw_error_exit_code(const gw_error* error);
/* Whether the VM can now only be inspected and freed: the guest has exited, or a budget has
 * stopped its threads, or it was stopped while it held a monitor or a lock, or was loading or
 * initialising a class. */
GW_API bool gw_error_is_fatal(const gw_error* error);
/* For a host function to return: it becomes an exception of this class, such as
 * "java.io.IOException". The message may be NULL. */
GW_API gw_error* gw_error_new(const char* exception_class, const char* message);
GW_API void gw_error_free(gw_error* error);

/* ---- Configuration ------------------------------------------------------------------------ */

typedef enum gw_permission {
  GW_ALLOW_ALL_FILES = 1,
  GW_ALLOW_ENVIRONMENT = 2,
  GW_ALLOW_STDIN = 4,
  GW_ALLOW_EXIT = 8,          /* System.exit ends the process. */
  GW_ALLOW_FILE_MAPPING = 16, /* FileChannel.map; a truncated file then raises SIGBUS. */
  GW_ALLOW_TRUSTED = 32,      /* Unsafe, --add-opens and --add-exports, which give up isolation. */
  GW_ALLOW_SUBPROCESSES = 64  /* ProcessBuilder and ProcessHandle. No limit holds for a child. */
} gw_permission;

typedef enum gw_access { GW_READ_ONLY, GW_READ_WRITE } gw_access;
typedef enum gw_stream { GW_STDOUT = 1, GW_STDERR = 2 } gw_stream;

/* Runs on the guest's writing thread, and must not call into that VM. */
typedef void (*gw_output_function)(void* data, gw_stream stream, const char* bytes, size_t length);

typedef enum gw_network_use { GW_LOOK_UP, GW_CONNECT, GW_LISTEN } gw_network_use;
typedef struct gw_network_request {
  gw_network_use use;
  const char* name;    /* To look up, or whose look-up gave the address. Otherwise NULL. */
  const char* address; /* As "192.0.2.7" or "2001:db8::7". NULL for a look-up. */
  uint16_t port;       /* 0 for listening on a port that the system chooses. */
} gw_network_request;
/* True to allow it. Runs on the guest's thread, and must not call into that VM. */
typedef bool (*gw_network_function)(void* data, const gw_network_request* request);

/* A setter returns nothing: the first mistake is kept, and gw_vm_new reports it. One
 * configuration can make any number of VMs, and may be freed before them. */
GW_API gw_config* gw_config_new(void);
GW_API void gw_config_free(gw_config* config);
/* One of the launcher's options, such as "-Xmx64m", "-XX:+UseZGC" or "--class-path=lib". */
GW_API void gw_config_add_option(gw_config* config, const char* option);
/* A folder, a jar, or "folder/" followed by a star for all the jars in it. */
GW_API void gw_config_add_class_path(gw_config* config, const char* path);
/* A class file in memory. These may come in any order, and go before the class path. */
GW_API void gw_config_add_class(gw_config* config, const void* bytes, size_t length);
GW_API void gw_config_set_property(gw_config* config, const char* name, const char* value);
/* Caps all that the VM commits: heap, side tables, stacks, metadata and direct buffers. */
GW_API void gw_config_set_memory_limit(gw_config* config, size_t bytes);
/* For each call from the host, class loading and initialisers included. */
GW_API void gw_config_set_time_limit(gw_config* config, uint64_t nanoseconds);
/* Processor time for each call and each resume of a task. What the guest's own threads and the
 * collector use meanwhile counts too. Running out is a timeout; it is fatal if those threads have
 * used more than a tenth, since they are then stopped too. */
GW_API void gw_config_set_call_budget(gw_config* config, uint64_t nanoseconds);
/* Caps processor_time.total of gw_stats. Running out stops every thread, and is a fatal timeout. */
GW_API void gw_config_set_vm_budget(gw_config* config, uint64_t nanoseconds);
/* How many platform threads that the guest has started may be alive at once; 256 unless set, and
 * 0 for no limit. Virtual threads count against the memory limit instead. */
GW_API void gw_config_set_thread_limit(gw_config* config, uint32_t count);
/* How many files, pipes, sockets and selectors the guest may have open. The default is 256, and 0
 * leaves only the process's own limit. */
GW_API void gw_config_set_descriptor_limit(gw_config* config, uint32_t count);
/* `permissions` are gw_permission values, joined with |. None is granted by default. */
GW_API void gw_config_allow(gw_config* config, unsigned permissions);
/* A folder with all below it, or one file. */
GW_API void gw_config_allow_path(gw_config* config, const char* path, gw_access access);
/* Each takes "HOST:PORTS", as in "db.example.com:5432", "*.example.com:443", "10.0.0.0/8:*" or
 * "[::1]:8000-8999"; or the absolute path of a Unix socket, or of a folder for such sockets. */
GW_API void gw_config_allow_connect(gw_config* config, const char* place);
GW_API void gw_config_allow_listen(gw_config* config, const char* place);
/* Is asked about each name and internet address that those two have not granted. */
GW_API void gw_config_set_network_check(gw_config* config, gw_network_function function, void* data,
                                        gw_destructor destroy);
/* Where the guest's relative paths start. It grants nothing. */
GW_API void gw_config_set_working_directory(gw_config* config, const char* path);
/* Takes System.out and System.err, which otherwise go to the process's streams. */
GW_API void gw_config_set_output(gw_config* config, gw_output_function function, void* data,
                                 gw_destructor destroy);

/* ---- VMs ---------------------------------------------------------------------------------- */

/* `config` may be NULL, for the defaults. */
GW_API gw_error* gw_vm_new(const gw_config* config, gw_vm** out);
/* Stops the guest's threads and tasks and the calls under way, and waits for host code that they
 * are running. No call may begin after this one has. It fails, and frees nothing, inside a
 * callback of this VM, while holding one of its arrays, and in the child of a fork. */
GW_API gw_error* gw_vm_free(gw_vm* vm);

/* Keeps a pointer with a VM, such as the host's record of a tenant. Set it at most once. */
GW_API gw_error* gw_set_data(gw_vm* vm, void* data, gw_destructor destroy);
/* NULL if none is set. It may be called from any thread or callback. */
GW_API void* gw_get_data(const gw_vm* vm);

/* These seven may be called at any time, from any thread or callback. */
GW_API gw_error* gw_set_memory_limit(gw_vm* vm, size_t bytes);
GW_API gw_error* gw_set_time_limit(gw_vm* vm, uint64_t nanoseconds);
GW_API gw_error* gw_set_call_budget(gw_vm* vm, uint64_t nanoseconds);
GW_API gw_error* gw_set_vm_budget(gw_vm* vm, uint64_t nanoseconds);
/* From a pause to the next resume, each thread of the VM stands still at its next call or loop, and
 * new calls are refused. The VM can be inspected and freed, and time limits run on. */
GW_API gw_error* gw_vm_pause(gw_vm* vm);
GW_API gw_error* gw_vm_resume(gw_vm* vm);
/* Ends the host's calls that are under way, and the tasks that are running. */
GW_API gw_error* gw_interrupt(gw_vm* vm);

/* ---- Templates ---------------------------------------------------------------------------- */

/* Saves an idle VM in memory, with its classes, objects and compiled code. The VM stays usable. A
 * running thread, an open file, a task or a lent buffer is a GW_ERROR_MISUSE that names each. */
GW_API gw_error* gw_template_new(gw_vm* vm, gw_template** out);
/* Makes a "tenant": a VM that goes on from the template, and shares its pages until it writes to
 * them. It has the template's class path, collector, properties, host functions, and its handles of
 * methods, fields, roots and weak roots. Limits, grants and output come from `config` alone, which
 * may be NULL. Any threads may use one template at once. */
GW_API gw_error* gw_vm_new_from(const gw_template* from, const gw_config* config, gw_vm** out);
/* Its tenants live on. */
GW_API void gw_template_free(gw_template* from);

/* ---- Values ------------------------------------------------------------------------------- */

typedef enum gw_type {
  GW_VOID,
  GW_BOOLEAN,
  GW_BYTE,
  GW_CHAR,
  GW_SHORT,
  GW_INT,
  GW_LONG,
  GW_FLOAT,
  GW_DOUBLE,
  GW_OBJECT,
  /* The rest only go into the VM; every reference comes out as a GW_OBJECT. */
  GW_ROOT,
  GW_TEXT, /* Becomes a new String. */
  GW_BYTES /* Becomes a new byte[]. */
} gw_type;

typedef struct gw_value {
  gw_type type;
  union {
    bool z;
    int8_t b;
    uint16_t c;
    int16_t s;
    int32_t i;
    int64_t j;
    float f;
    double d;
    gw_local object;
    gw_root root;
    struct {
      const void* data;
      size_t length;
    } span;
  } as;
} gw_value;

#define GW_CONSTRUCTOR_(name, c_type, tag, member) \
  static inline gw_value name(c_type content) {    \
    gw_value value;                                \
    value.type = tag;                              \
    value.as.member = content;                     \
    return value;                                  \
  }
GW_CONSTRUCTOR_(gw_boolean, bool, GW_BOOLEAN, z)
GW_CONSTRUCTOR_(gw_byte, int8_t, GW_BYTE, b)
GW_CONSTRUCTOR_(gw_char, uint16_t, GW_CHAR, c)
GW_CONSTRUCTOR_(gw_short, int16_t, GW_SHORT, s)
GW_CONSTRUCTOR_(gw_int, int32_t, GW_INT, i)
GW_CONSTRUCTOR_(gw_long, int64_t, GW_LONG, j)
GW_CONSTRUCTOR_(gw_float, float, GW_FLOAT, f)
GW_CONSTRUCTOR_(gw_double, double, GW_DOUBLE, d)
GW_CONSTRUCTOR_(gw_object, gw_local, GW_OBJECT, object)
GW_CONSTRUCTOR_(gw_rooted, gw_root, GW_ROOT, root)
#undef GW_CONSTRUCTOR_

static inline gw_value gw_null(void) {
  gw_local null = {0};
  return gw_object(null);
}

static inline gw_value gw_bytes(const void* data, size_t length) {
  gw_value value;
  value.type = GW_BYTES;
  value.as.span.data = data;
  value.as.span.length = length;
  return value;
}

static inline gw_value gw_text_n(const char* utf8, size_t length) {
  gw_value value = gw_bytes(utf8, length);
  value.type = GW_TEXT;
  return value;
}

static inline gw_value gw_text(const char* utf8) {
  return utf8 ? gw_text_n(utf8, strlen(utf8)) : gw_null();
}

/* ---- Calls and fields --------------------------------------------------------------------- */

/* Members are spelt as in Java: "int add(int, int)", "Plugin(String)" for a constructor, and
 * "int count" for a field. Packages, modifiers, type arguments and parameter names may be left out
 * or put in. Inherited and private members are found too. A miss lists the near matches. */
GW_API gw_error* gw_find_method(gw_vm* vm, const char* class_name, const char* declaration,
                                gw_method* out);
GW_API gw_error* gw_find_field(gw_vm* vm, const char* class_name, const char* declaration,
                               gw_field* out);

/* Loads a class and runs its static initialiser now, with a time limit in place of the VM's, or
 * none for 0, and outside the budget for calls. Otherwise the first call that uses the class does
 * that, within its own limits. */
GW_API gw_error* gw_class_initialize(gw_vm* vm, const char* class_name, uint64_t nanoseconds);

/* An instance method takes its receiver as the first argument, and is dispatched on it. A
 * constructor takes none, and gives the new object. `result` may be NULL. */
GW_API gw_error* gw_call(gw_vm* vm, gw_method method, const gw_value* arguments, size_t count,
                         gw_value* result);
/* The same, with a time limit in place of the VM's. */
GW_API gw_error* gw_call_within(gw_vm* vm, uint64_t nanoseconds, gw_method method,
                                const gw_value* arguments, size_t count, gw_value* result);

/* For a static field, `object` is gw_null(). A final field cannot be set. */
GW_API gw_error* gw_field_get(gw_vm* vm, gw_field field, gw_value object, gw_value* out);
GW_API gw_error* gw_field_set(gw_vm* vm, gw_field field, gw_value object, gw_value value);

/* ---- Handles ------------------------------------------------------------------------------ */

/* A local lasts until the innermost scope at its making is closed. Each callback runs in a scope
 * of its own. Outside any scope, a local lasts until the end of the thread's next call, or resume
 * of a task, so a loop of calls leaks nothing. Scopes close in reverse order. */
GW_API gw_error* gw_scope_open(gw_vm* vm, gw_scope* out);
GW_API gw_error* gw_scope_close(gw_vm* vm, gw_scope scope);

/* A root keeps its object until it is freed, and any thread may use it. */
GW_API gw_error* gw_root_new(gw_vm* vm, gw_local object, gw_root* out);
GW_API gw_error* gw_root_get(gw_vm* vm, gw_root root, gw_local* out);
GW_API gw_error* gw_root_free(gw_vm* vm, gw_root root);

/* A weak root gives null once its object has been collected. */
GW_API gw_error* gw_weak_new(gw_vm* vm, gw_local object, gw_weak* out);
GW_API gw_error* gw_weak_get(gw_vm* vm, gw_weak weak, gw_local* out);
GW_API gw_error* gw_weak_free(gw_vm* vm, gw_weak weak);

GW_API gw_error* gw_is_same(gw_vm* vm, gw_local first, gw_local second, bool* out);
GW_API gw_error* gw_is_instance(gw_vm* vm, gw_local object, const char* class_name, bool* out);

/* ---- Strings, arrays and buffers ---------------------------------------------------------- */

GW_API gw_error* gw_string_new(gw_vm* vm, const char* utf8, size_t length, gw_local* out);
/* As snprintf: writes the whole characters that fit and a NUL, and gives the length of all the
 * text. `length` may be NULL, and so may `buffer` if `capacity` is 0. An unpaired surrogate reads
 * as U+FFFD. */
GW_API gw_error* gw_string_read(gw_vm* vm, gw_local string, char* buffer, size_t capacity,
                                size_t* length);

/* `element_type` is spelt as in Java: "int", "java.lang.String", "byte[]". */
GW_API gw_error* gw_array_new(gw_vm* vm, const char* element_type, size_t length, gw_local* out);
GW_API gw_error* gw_array_length(gw_vm* vm, gw_local array, size_t* out);
/* One element of any array. */
GW_API gw_error* gw_array_get(gw_vm* vm, gw_local array, size_t index, gw_value* out);
GW_API gw_error* gw_array_set(gw_vm* vm, gw_local array, size_t index, gw_value value);
/* Copy `count` elements of a primitive array, whose element type must be `type`. */
GW_API gw_error* gw_array_read(gw_vm* vm, gw_local array, gw_type type, size_t start, size_t count,
                               void* to);
GW_API gw_error* gw_array_write(gw_vm* vm, gw_local array, gw_type type, size_t start, size_t count,
                                const void* from);
/* The address of a primitive array's elements. Collections wait until it is released, so be brief.
 * Meanwhile this thread may do nothing with the VM but acquire and release arrays. */
GW_API gw_error* gw_array_acquire(gw_vm* vm, gw_local array, gw_type type, void** elements,
                                  size_t* length);
GW_API gw_error* gw_array_release(gw_vm* vm, gw_local array);

/* Lends host memory as a direct ByteBuffer, with no copy. Once gw_buffer_revoke has returned, the
 * guest cannot touch it: the buffer and all its views throw IllegalStateException. */
GW_API gw_error* gw_buffer_lend(gw_vm* vm, void* memory, size_t length, gw_access access,
                                gw_local* buffer, gw_loan* loan);
GW_API gw_error* gw_buffer_revoke(gw_vm* vm, gw_loan loan);

/* ---- Host functions ----------------------------------------------------------------------- */

/* Gets the arguments as gw_call takes them. `result` comes with the method's type and a zero
 * value. An error that it returns, from gw_error_new or from a call, is thrown and freed. A GW_TEXT
 * or GW_BYTES result is read after the return, so it cannot lie on the function's stack. */
typedef gw_error* (*gw_host_function)(gw_vm* vm, void* data, const gw_value* arguments,
                                      size_t count, gw_value* result);

/* Binds a `native` method of the guest's, once. */
GW_API gw_error* gw_bind(gw_vm* vm, const char* class_name, const char* declaration,
                         gw_host_function function, void* data, gw_destructor destroy);

/* In a host function that runs in a task or on a thread of the guest's: once the function has
 * returned, the guest waits for gw_complete or gw_fail. Exactly one of those must follow, and frees
 * `pending`. They work from any thread, and do no harm when the task or the VM is gone. */
GW_API gw_error* gw_suspend(gw_vm* vm, gw_pending** out);
/* `value` is no local. Text and bytes are copied; a root must last until the guest goes on. */
GW_API void gw_complete(gw_pending* pending, gw_value value);
/* Takes `error`, as a host function's return does. */
GW_API void gw_fail(gw_pending* pending, gw_error* error);

/* ---- Tasks -------------------------------------------------------------------------------- */

typedef enum gw_task_state {
  GW_TASK_DONE,    /* It has returned or failed. */
  GW_TASK_READY,   /* Resume it when you like: it is new, its slice ended, or its wait is over. */
  GW_TASK_WAITING, /* For gw_complete or gw_fail. */
  GW_TASK_BLOCKED  /* On a monitor, a lock, a sleep, a socket or a pipe. */
} gw_task_state;

/* Tells that a waiting or blocked task has become ready. It runs on whichever thread caused that,
 * with locks of the VM held: it may only take note, for example by writing to an eventfd. */
typedef void (*gw_wake_function)(void* data, gw_task task);

/* A call that is its own Java thread and runs inside gw_task_resume, on whichever thread calls
 * that. A thread that needs a lock of the class library's from it may also run it briefly, but
 * never into a host function or to its end. The arguments are as for gw_call. */
GW_API gw_error* gw_task_new(gw_vm* vm, gw_method method, const gw_value* arguments, size_t count,
                             gw_task* out);
/* Runs the task until it ends or waits, or for `slice` nanoseconds. The result, which may be NULL,
 * or the error of its call comes with GW_TASK_DONE. The VM's time limit applies to each resume. */
GW_API gw_error* gw_task_resume(gw_vm* vm, gw_task task, uint64_t slice, gw_task_state* state,
                                gw_value* result);
/* For a blocked task, `wait` gets the time until its sleep or timed wait ends, and UINT64_MAX if
 * there is none; no wake function tells of that end. Either pointer may be NULL. */
GW_API gw_error* gw_task_poll(gw_vm* vm, gw_task task, gw_task_state* state, uint64_t* wait);
GW_API gw_error* gw_task_on_wake(gw_vm* vm, gw_task task, gw_wake_function function, void* data,
                                 gw_destructor destroy);
/* From any thread. The resume that is under way, or the next, gives GW_ERROR_INTERRUPTED. */
GW_API gw_error* gw_task_cancel(gw_vm* vm, gw_task task);
/* Cancels it if it has not ended; that fails only if it is fatal for the VM, and the task is freed
 * all the same. A task that is running cannot be freed. */
GW_API gw_error* gw_task_free(gw_vm* vm, gw_task task);

/* ---- Notifications and statistics --------------------------------------------------------- */

typedef struct gw_pool_usage {
  const char* name; /* HotSpot's name for it. */
  size_t used;
  size_t committed;
  size_t max;
} gw_pool_usage;

#define GW_MAX_POOLS 4

typedef struct gw_heap_usage {
  size_t used;
  size_t committed;
  size_t max;
  size_t pool_count;
  gw_pool_usage pools[GW_MAX_POOLS];
} gw_heap_usage;

typedef enum gw_gc_kind { GW_GC_PAUSE, GW_GC_CONCURRENT_CYCLE, GW_GC_ALLOCATION_STALL } gw_gc_kind;

typedef struct gw_gc_event {
  uint64_t sequence; /* From 1. */
  uint64_t dropped;  /* How many so far were lost to a listener too slow. */
  gw_gc_kind kind;
  uint64_t id; /* As in the GC log. */
  const char* collector;
  const char* action;
  const char* cause;
  uint64_t start; /* Since the VM was created. */
  uint64_t duration;
  uint64_t time_to_safepoint;
  gw_heap_usage before;
  gw_heap_usage after;
} gw_gc_event;

typedef enum gw_threshold {
  /* What a marking has found alive. Crossing the level starts one, so garbage raises no alarm. */
  GW_LIVE_BYTES,
  /* What is in use, garbage included. */
  GW_USED_BYTES,
  /* What each collection of the pool leaves. The alarm repeats while that is too much. */
  GW_USED_AFTER_GC
} gw_threshold;

/* None of these is ever dropped. */
typedef struct gw_memory_event {
  uint64_t sequence;
  bool low;     /* True for the alarm, and false for the all-clear. */
  size_t bytes; /* What was compared with the level. */
  gw_heap_usage usage;
} gw_memory_event;

typedef enum gw_vm_event_kind {
  GW_METHOD_TRANSLATED,
  GW_CLASS_LOADED,
  GW_CLASS_UNLOADED,
  GW_THREAD_STARTED,
  GW_THREAD_ENDED,
  GW_METHOD_COMPILED
} gw_vm_event_kind;

typedef struct gw_vm_event {
  uint64_t sequence;
  uint64_t dropped;
  gw_vm_event_kind kind;
  const char* name;
} gw_vm_event;

/* Listeners run one at a time on the VM's ServiceThread, and may call Java. An event is valid
 * during the call. */
typedef void (*gw_gc_listener)(gw_vm* vm, void* data, const gw_gc_event* event);
typedef void (*gw_memory_listener)(gw_vm* vm, void* data, const gw_memory_event* event);
typedef void (*gw_vm_listener)(gw_vm* vm, void* data, const gw_vm_event* event);

/* `out` may be NULL, for a listener that stays as long as the VM. */
GW_API gw_error* gw_on_gc(gw_vm* vm, gw_gc_listener function, void* data, gw_destructor destroy,
                          gw_listener* out);
/* The alarm comes at `high` bytes, and the all-clear below `low`. `pool` is the name of a pool, or
 * NULL for the whole heap, as it must be for GW_LIVE_BYTES. */
GW_API gw_error* gw_on_low_memory(gw_vm* vm, gw_threshold threshold, const char* pool, size_t high,
                                  size_t low, gw_memory_listener function, void* data,
                                  gw_destructor destroy, gw_listener* out);
GW_API gw_error* gw_on_vm_event(gw_vm* vm, gw_vm_listener function, void* data,
                                gw_destructor destroy, gw_listener* out);
/* Waits for the listener's running call, unless called from within it. */
GW_API gw_error* gw_listener_remove(gw_vm* vm, gw_listener listener);

/* Runs on the allocating thread before any OutOfMemoryError of the heap, and returns the new memory
 * limit: `limit` to let the error be thrown. It may read statistics, but not call Java. */
typedef size_t (*gw_near_limit_hook)(gw_vm* vm, void* data, size_t requested, size_t limit);
/* Replaces the hook; NULL removes it. */
GW_API gw_error* gw_on_near_limit(gw_vm* vm, gw_near_limit_hook function, void* data,
                                  gw_destructor destroy);

/* The parts of what the VM has committed. */
typedef struct gw_memory_kinds {
  size_t heap;      /* With its side tables. */
  size_t collector; /* Its threads, queues, remembered sets and roots. */
  size_t classes;   /* Metadata, class files, register code and the indexes of jars. */
  size_t machine_code;
  size_t stacks;
  size_t native; /* Direct buffers, arenas, zlib streams, private mappings and working memory. */
} gw_memory_kinds;

/* Since the VM was created, over all threads. */
typedef struct gw_processor_time {
  uint64_t total;
  uint64_t guest; /* Calls, tasks and the guest's own threads, with the host functions they call. */
  uint64_t collection;
  uint64_t compilation;
} gw_processor_time;

typedef struct gw_stats {
  size_t committed; /* What the memory limit caps. */
  size_t memory_limit;
  size_t threads; /* Java threads of every kind, tasks included. */
  uint64_t pauses;
  uint64_t total_pause;
  uint64_t longest_pause;
  gw_heap_usage heap;
  gw_memory_kinds memory;
  gw_processor_time processor_time;
} gw_stats;

/* `size` is sizeof(gw_stats). Both work on a VM that can only be inspected. */
GW_API gw_error* gw_get_stats(gw_vm* vm, gw_stats* out, size_t size);
/* Collects the whole heap before it returns. */
GW_API gw_error* gw_collect(gw_vm* vm);

/* ---- Diagnostics -------------------------------------------------------------------------- */

/* These work on a VM that can only be inspected, and need none of the guest's permissions. A text
 * ends in NUL, and the caller gives it to free(). */

/* Every thread and task with its frames and locks, and any deadlock, in the form of jstack. */
GW_API gw_error* gw_thread_dump(gw_vm* vm, char** out);
/* Collects, and counts the instances and bytes of each class, in the form of jmap -histo. */
GW_API gw_error* gw_class_histogram(gw_vm* vm, char** out);
/* Collects, and writes the heap in HPROF, replacing the file. The guest stands still meanwhile. */
GW_API gw_error* gw_heap_dump(gw_vm* vm, const char* path);
/* Brings the files of the options -XX:GCReport and -XX:GCTrace up to date, as gw_vm_free does. */
GW_API gw_error* gw_write_gc_report(gw_vm* vm);
/* The calling thread's Java and native frames, interleaved and newest first, for a callback. */
GW_API gw_error* gw_mixed_trace(char** out);

#ifdef __cplusplus
}
#endif

#endif /* GANGWAY_H_ */
