// Handles, strings, arrays and lent buffers.
#include <sys/mman.h>

#include "harness.h"

static gw_local string(gw_vm* vm, const char* text) {
  gw_local local;
  OK(gw_string_new(vm, text, strlen(text), &local));
  return local;
}

static gw_error* touch(gw_vm* vm, gw_local local) {
  return gw_string_read(vm, local, NULL, 0, NULL);
}

TEST(locals_end_with_their_scope) {
  gw_vm* vm = new_vm();
  gw_scope outer, inner;
  OK(gw_scope_open(vm, &outer));
  gw_local kept = string(vm, "kept");
  OK(gw_scope_open(vm, &inner));
  gw_local dropped = string(vm, "dropped");
  for (int i = 0; i < 100; i++) string(vm, "filler");
  MISUSE(gw_scope_close(vm, outer), "innermost");
  OK(gw_collect(vm));
  OK(gw_scope_close(vm, inner));
  MISUSE(gw_scope_close(vm, inner), "innermost");
  string(vm, "takes the scope's place");
  string(vm, "takes the local's place");
  MISUSE(touch(vm, dropped), "gw_local");
  call(vm, "Calls#next", NO_ARGS);
  CHECK_HAS(text_of(vm, gw_object(kept)), "kept");
  OK(gw_scope_close(vm, outer));
  MISUSE(touch(vm, kept), "gw_local");
  MISUSE(touch(vm, (gw_local){0x123456789abcdef}), "gw_local");

  gw_local unscoped = string(vm, "unscoped");
  gw_value result = call(vm, "Calls#echo", ARGS(gw_object(unscoped)));
  CHECK_HAS(text_of(vm, result), "unscoped");
  MISUSE(touch(vm, unscoped), "with the next call");
}

TEST(a_loop_of_calls_leaks_nothing) {
  gw_vm* vm = new_vm_with("-Xmx16m");
  for (int i = 0; i < 100; i++) call(vm, "Calls#megabyte", NO_ARGS);
  gw_scope scope;
  OK(gw_scope_open(vm, &scope));
  static char megabyte[1 << 20];
  for (int i = 0; i < 100; i++)
    FAILS(attempt(vm, "Calls#fail", ARGS(gw_text_n(megabyte, sizeof megabyte))), GW_ERROR_EXCEPTION,
          "");

  gw_root root;
  OK(gw_root_new(vm, string(vm, ""), &root));
  gw_error* error = NULL;
  while (!error) error = gw_root_get(vm, root, &(gw_local){0});
  MISUSE(error, "open and close a scope");
  OK(gw_scope_close(vm, scope));
  OK(gw_root_get(vm, root, &(gw_local){0}));
}

static struct {
  gw_vm* vm;
  gw_local local;
  gw_root root;
} shared;

static void* use_shared(void* unused) {
  string(shared.vm, "in the same place");
  MISUSE(touch(shared.vm, shared.local), "another thread's");
  CHECK_HAS(text_of(shared.vm, call(shared.vm, "Calls#echo", ARGS(gw_rooted(shared.root)))),
            "rooted");
  return NULL;
}

TEST(roots_keep_and_weak_roots_do_not) {
  gw_vm *vm = shared.vm = new_vm(), *other = new_vm();
  gw_root others;
  gw_weak weak;
  gw_local local;
  OK(gw_root_new(other, string(other, "other"), &others));
  OK(gw_root_new(vm, shared.local = string(vm, "rooted"), &shared.root));
  OK(gw_weak_new(vm, shared.local, &weak));
  pthread_join(spawn(use_shared, NULL), NULL);
  MISUSE(touch(other, shared.local), "gw_local");
  MISUSE(gw_root_get(other, shared.root, &local), "gw_root");
  MISUSE(gw_root_get(vm, (gw_root){weak.id}, &local), "gw_root");

  call(vm, "Calls#next", NO_ARGS);
  OK(gw_collect(vm));
  OK(gw_weak_get(vm, weak, &local));
  CHECK_HAS(text_of(vm, gw_object(local)), "rooted");
  OK(gw_root_free(vm, shared.root));
  OK(gw_root_new(vm, (gw_local){0}, &others));
  MISUSE(gw_root_free(vm, shared.root), "gw_root");
  MISUSE(attempt(vm, "Calls#echo", ARGS(gw_rooted(shared.root))), "gw_root");
  OK(gw_collect(vm));
  OK(gw_weak_get(vm, weak, &local));
  CHECK_EQ(local.id, 0);
  OK(gw_weak_free(vm, weak));
  MISUSE(gw_weak_get(vm, weak, &local), "gw_weak");
  OK(gw_root_free(vm, (gw_root){0}));
}

TEST(strings_are_standard_utf8) {
  gw_vm* vm = new_vm();
  const char text[] = "a\0\xc3\xa9\xf0\x9f\x98\x80";
  char out[16];
  size_t length;
  CHECK_EQ(call(vm, "java.lang.String#int length()", ARGS(gw_text_n(text, 8))).as.i, 5);
  gw_local echoed = call(vm, "Calls#echo", ARGS(gw_text_n(text, 8))).as.object;
  OK(gw_string_read(vm, echoed, out, sizeof out, &length));
  CHECK(length == 8 && memcmp(out, text, 9) == 0);
  OK(gw_string_read(vm, echoed, out, 8, &length));
  CHECK(length == 8 && memcmp(out, "a\0\xc3\xa9", 5) == 0);
  CHECK_HAS(text_of(vm, call(vm, "Calls#echo", ARGS(gw_text("\xc3\xa9")))), "\xc3\xa9");
  CHECK_HAS(text_of(vm, call(vm, "Calls#loneSurrogate", NO_ARGS)),
            "a\xef\xbf\xbd"
            "b");

  gw_local local;
  OK(gw_string_new(vm, NULL, 0, &local));
  const char* ill_formed[] = {"\xff", "\xc0\x80", "\xed\xa0\x80", "\xf0\x9f"};
  for (size_t i = 0; i < COUNT(ill_formed); i++) {
    MISUSE(gw_string_new(vm, ill_formed[i], strlen(ill_formed[i]), &local), "UTF-8");
  }
  MISUSE(gw_string_new(vm, NULL, 1, &local), "NULL");
  MISUSE(gw_string_new(vm, "x", SIZE_MAX, &local), "greatest");
  MISUSE(touch(vm, (gw_local){0}), "null, not a String");
  MISUSE(touch(vm, call(vm, "Calls#megabyte", NO_ARGS).as.object), "a byte[], not a String");
}

TEST(long_strings_are_whole_and_cut_between_characters) {
  static char text[200001], out[sizeof text];
  gw_vm* vm = new_vm();
  const char* units[] = {"a\xf0\x9f\x98\x80", "abc\xc3\xa9", "\xe2\x82\xac\xc3\xa9"};
  for (size_t i = 0; i < COUNT(units); i++) {
    for (size_t at = 0; at < sizeof text - 1; at += 5) memcpy(text + at, units[i], 5);
    gw_local string;
    size_t length;
    OK(gw_string_new(vm, text, sizeof text - 1, &string));
    OK(gw_string_read(vm, string, out, sizeof out, &length));
    CHECK(length == sizeof text - 1 && strcmp(out, text) == 0);
    OK(gw_string_read(vm, string, out, 100005, &length));
    CHECK(length == sizeof text - 1 && strlen(out) == (i == 0 ? 100001 : 100003));
    text[150000] = '\xff';
    MISUSE(gw_string_new(vm, text, sizeof text - 1, &string), "UTF-8");
  }
}

TEST(arrays_are_copied) {
  gw_vm* vm = new_vm();
  gw_scope scope;
  OK(gw_scope_open(vm, &scope));
  static int32_t in[200000], out[COUNT(in)];
  for (size_t i = 0; i < COUNT(in); i++) in[i] = (int32_t)i;
  gw_local ints, strings;
  gw_value element;
  size_t length;
  OK(gw_array_new(vm, "int", COUNT(in) + 1, &ints));
  OK(gw_array_write(vm, ints, GW_INT, 1, COUNT(in), in));
  OK(gw_array_set(vm, ints, 0, gw_int(100000)));
  CHECK_EQ(call(vm, "Calls#sum", ARGS(gw_object(ints))).as.j, 20000000000);
  OK(gw_array_read(vm, ints, GW_INT, 1, COUNT(in), out));
  CHECK(memcmp(in, out, sizeof in) == 0);
  MISUSE(gw_array_read(vm, ints, GW_INT, 2, COUNT(in), out), "outside");
  MISUSE(gw_array_read(vm, ints, GW_INT, 2, SIZE_MAX, out), "outside");
  MISUSE(gw_array_read(vm, ints, GW_FLOAT, 0, 1, out), "not an array of GW_FLOAT");

  OK(gw_array_new(vm, "java.lang.String", 2, &strings));
  OK(gw_array_length(vm, strings, &length));
  CHECK_EQ(length, 2);
  OK(gw_array_set(vm, strings, 1, gw_text("second")));
  OK(gw_array_get(vm, strings, 1, &element));
  CHECK_HAS(text_of(vm, element), "second");
  MISUSE(gw_array_set(vm, strings, 0, gw_object(ints)), "int[] is given");
  MISUSE(gw_array_get(vm, strings, 2, &(gw_value){0}), "outside");
  MISUSE(gw_array_write(vm, strings, GW_OBJECT, 0, 1, in), "one by one");
  MISUSE(gw_array_length(vm, element.as.object, &length), "not an array");
  FAILS(gw_array_new(vm, "void", 1, &ints), GW_ERROR_NOT_FOUND, "void");
  FAILS(gw_array_new(vm, "long", INT32_MAX - 8, &ints), GW_ERROR_OUT_OF_MEMORY, "");
}

static atomic_bool churning;

static void* churn(void* vm) {
  churning = true;
  call(vm, "Hog#churn", ARGS(gw_int(40000)));
  return NULL;
}

TEST(held_arrays_stay_put_and_cause_no_error) {
  gw_vm* vm = new_vm_with("-Xmx8m");
  gw_local array;
  void* elements;
  size_t length;
  OK(gw_array_new(vm, "int", 4, &array));
  MISUSE(gw_array_release(vm, array), "not acquired");
  MISUSE(gw_array_acquire(vm, array, GW_LONG, &elements, &length), "GW_LONG");
  OK(gw_array_acquire(vm, array, GW_INT, &elements, &length));
  MISUSE(gw_collect(vm), "gw_array_release");
  MISUSE(gw_array_length(vm, array, &(size_t){0}), "gw_array_release");
  MISUSE(gw_vm_free(vm), "gw_array_release");
  pthread_t other = spawn(churn, vm);
  AWAIT(churning);
  usleep(100000);
  for (size_t i = 0; i < length; i++) ((int32_t*)elements)[i] = 10;
  OK(gw_array_release(vm, array));
  pthread_join(other, NULL);
  CHECK_EQ(call(vm, "Calls#sum", ARGS(gw_object(array))).as.j, 40);
}

TEST(the_class_behind_a_loan_passes_the_verifier) {
  gw_vm* vm = new_vm_with("-Xverify:all");
  static char page[16] = {5};
  gw_local buffer;
  gw_loan loan;
  OK(gw_buffer_lend(vm, page, sizeof page, GW_READ_ONLY, &buffer, &loan));
  CHECK_EQ(call(vm, "Borrower#keep", ARGS(gw_object(buffer))).as.i, 5);
}

TEST(lent_memory_is_shared_until_revoked) {
  enum { SCOPED_WAYS = 9, ALL_WAYS = 11 };
  gw_vm* vm = new_vm();
  char* memory = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  gw_local buffer;
  gw_loan loan, read_only;
  memory[0] = 5;
  OK(gw_buffer_lend(vm, memory, 16, GW_READ_ONLY, &buffer, &read_only));
  CHECK_EQ(call(vm, "Borrower#keep", ARGS(gw_object(buffer))).as.i, 5);
  FAILS(attempt(vm, "Borrower#use", ARGS(gw_int(0))), GW_ERROR_EXCEPTION,
        "ReadOnlyBufferException");

  OK(gw_buffer_lend(vm, memory, 16, GW_READ_WRITE, &buffer, &loan));
  OK(gw_buffer_revoke(vm, read_only));
  call(vm, "Borrower#keep", ARGS(gw_object(buffer)));
  for (int way = 0; way < SCOPED_WAYS; way++) call(vm, "Borrower#use", ARGS(gw_int(way)));
  CHECK_EQ(memory[1], 9);
  OK(gw_buffer_revoke(vm, loan));
  munmap(memory, 4096);
  for (int way = 0; way < ALL_WAYS; way++) {
    FAILS(attempt(vm, "Borrower#use", ARGS(gw_int(way))), GW_ERROR_EXCEPTION,
          way < SCOPED_WAYS ? "IllegalStateException" : "UnsupportedOperationException");
  }
  MISUSE(gw_buffer_revoke(vm, loan), "gw_loan");
  MISUSE(gw_buffer_lend(vm, NULL, 1, GW_READ_ONLY, &buffer, &loan), "NULL");
}

// It races with the guest on purpose.
__attribute__((no_sanitize_thread, noinline)) static char peek(volatile char* memory) {
  return *memory;
}

TEST(revoking_waits_for_accesses_under_way) {
  gw_vm* vm = new_vm();
  for (int round = 0; round < 20 * stress_factor; round++) {
    volatile char* memory =
        mmap(NULL, 4 * MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    gw_local buffer;
    gw_loan loan;
    OK(gw_buffer_lend(vm, (char*)memory, round % 2 ? 16 : 4 * MIB, GW_READ_WRITE, &buffer, &loan));
    gw_value thread = call(vm, "Borrower#scribble", ARGS(gw_object(buffer)));
    AWAIT(peek(memory) == 1);
    OK(gw_buffer_revoke(vm, loan));
    munmap((char*)memory, 4 * MIB);
    call(vm, "java.lang.Thread#void join()", &thread, 1);
  }
}
