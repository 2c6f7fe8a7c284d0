// Native methods that the host implements: their values, their errors, and calls back into the VM.
#include <ucontext.h>

#include "harness.h"

HOST_FUNCTION(add) {
  result->as.i = arguments[0].as.i + arguments[1].as.i;
  return NULL;
}

HOST_FUNCTION(mix) {
  CHECK(count == 6 && arguments[0].type == GW_BYTE && arguments[5].type == GW_DOUBLE);
  *result = gw_double((double)(arguments[0].as.b + arguments[1].as.j + arguments[2].as.c) +
                      arguments[3].as.f + arguments[4].as.z + arguments[5].as.d);
  return NULL;
}

HOST_FUNCTION(first_argument) {
  OK(gw_collect(vm));
  *result = arguments[0];
  return NULL;
}

TEST(host_functions_take_and_give_values) {
  gw_vm* vm = new_vm();
  bind_function(vm, "Natives#int add(int, int)", add, NULL);
  bind_function(vm, "Natives#mix", mix, NULL);
  bind_function(vm, "Natives#self", first_argument, NULL);
  bind_function(vm, "Natives#transform", first_argument, NULL);
  CHECK_EQ(call(vm, "Natives#add", ARGS(gw_int(2), gw_int(3))).as.i, 5);
  CHECK_EQ(call(vm, "Natives#addOnThread", ARGS(gw_int(4), gw_int(5))).as.i, 9);
  CHECK(call(vm, "Natives#mix",
             ARGS(gw_byte(-1), gw_long(10), gw_char(100), gw_float(0.5f), gw_boolean(true),
                  gw_double(0.25)))
            .as.d == 110.75);
  CHECK_HAS(text_of(vm, call(vm, "Natives#transform", ARGS(gw_text("moved")))), "moved");
  gw_scope scope;
  OK(gw_scope_open(vm, &scope));
  gw_value object = call(vm, "Natives#Natives()", NO_ARGS);
  bool same;
  OK(gw_is_same(vm, object.as.object, call(vm, "Natives#self", &object, 1).as.object, &same));
  CHECK(same);
}

TEST(bindings_own_their_data) {
  gw_vm* vm = new_vm();
  atomic_int destroyed = 0;
  FAILS(attempt(vm, "Natives#add", ARGS(gw_int(1), gw_int(1))), GW_ERROR_EXCEPTION,
        "UnsatisfiedLinkError");
  OK(gw_bind(vm, "Natives", "add", add, &destroyed, count_up));
  CHECK_EQ(call(vm, "Natives#add", ARGS(gw_int(1), gw_int(1))).as.i, 2);
  MISUSE(gw_bind(vm, "Natives", "add", add, &destroyed, count_up), "bound already");
  MISUSE(gw_bind(vm, "Natives", "climb", add, &destroyed, count_up), "not declared native");
  MISUSE(gw_bind(vm, "java.lang.Object", "hashCode", add, &destroyed, count_up), "class library");
  MISUSE(gw_bind(vm, "Natives", "act", NULL, &destroyed, count_up), "function");
  FAILS(gw_bind(vm, "Natives", "int ad(int)", add, &destroyed, count_up), GW_ERROR_NOT_FOUND,
        "add");
  CHECK_EQ(destroyed, 5);
  OK(gw_vm_free(vm));
  CHECK_EQ(destroyed, 6);
}

static gw_error* (*action)(gw_vm*);
HOST_FUNCTION(act) { return action(vm); }

static const char* observe(gw_vm* vm, gw_error* (*what)(gw_vm*)) {
  action = what;
  return text_of(vm, call(vm, "Natives#observe", NO_ARGS));
}

static gw_error* throw_checked(gw_vm* vm) { return gw_error_new("java.io.IOException", "no disk"); }
static gw_error* throw_unknown(gw_vm* vm) { return gw_error_new("java.lang.String", "what"); }
static gw_error* pass_on(gw_vm* vm) { return attempt(vm, "Natives#throwMarked", NO_ARGS); }
static gw_error* suspend(gw_vm* vm) { return gw_suspend(vm, &(gw_pending*){NULL}); }

static gw_error* swallow(gw_vm* vm) {
  FAILS(pass_on(vm), GW_ERROR_EXCEPTION, "RuntimeException");
  return NULL;
}

static gw_error* keep_array(gw_vm* vm) {
  gw_local array;
  OK(gw_array_new(vm, "int", 1, &array));
  return gw_array_acquire(vm, array, GW_INT, &(void*){NULL}, &(size_t){0});
}

TEST(host_functions_throw) {
  gw_vm* vm = new_vm();
  bind_function(vm, "Natives#act", act, NULL);
  CHECK_HAS(observe(vm, throw_checked), "java.io.IOException: no disk");
  CHECK_HAS(observe(vm, throw_unknown), "java.lang.RuntimeException: java.lang.String: what");
  CHECK_HAS(observe(vm, pass_on), "the same exception");
  CHECK_HAS(observe(vm, swallow), "returned");
  CHECK_HAS(observe(vm, gw_vm_free), "cannot be freed from one of its callbacks");
  CHECK_HAS(observe(vm, suspend), "plain call cannot be suspended");
  CHECK_HAS(observe(vm, keep_array), "returned while it held an array");
  OK(gw_collect(vm));
}

HOST_FUNCTION(give_data) {
  *result = *(gw_value*)data;
  return NULL;
}

// AddressSanitizer would move the text off the stack, where the VM cannot know it for what it is.
__attribute__((no_sanitize_address)) HOST_FUNCTION(give_dead_text) {
  char text[] = "gone";
  static const char* volatile escaped;
  escaped = text;
  *result = gw_text_n(escaped, 4);
  escaped = NULL;
  return NULL;
}

TEST(results_of_host_functions_are_checked) {
  gw_vm *vm = new_vm(), *other = new_vm();
  gw_value value = gw_text("static text");
  bind_function(vm, "Natives#transform", give_data, &value);
  bind_function(vm, "Natives#add", give_data, &value);
  CHECK_HAS(text_of(vm, call(vm, "Natives#transform", ARGS(gw_null()))), "static text");
  FAILS(attempt(vm, "Natives#add", ARGS(gw_int(1), gw_int(1))), GW_ERROR_EXCEPTION,
        "The result of int Natives.add");
  value = gw_bytes("", 0);
  FAILS(attempt(vm, "Natives#transform", ARGS(gw_null())), GW_ERROR_EXCEPTION, "a byte[] is given");
  value = call(other, "Calls#threadName", NO_ARGS);
  FAILS(attempt(vm, "Natives#transform", ARGS(gw_null())), GW_ERROR_EXCEPTION, "This gw_local");
  bind_function(other, "Natives#transform", give_dead_text, NULL);
  FAILS(attempt(other, "Natives#transform", ARGS(gw_null())), GW_ERROR_EXCEPTION,
        "lay on the stack");
}

// Its data points to the VM to go on in. It uses nearly all the stack that it is promised.
HOST_FUNCTION(descend) {
  if (arguments[0].as.i % 50 == 0) {
    volatile char* room = __builtin_alloca(120 << 10);
    room[0] = 1;
  }
  gw_vm* next = *(gw_vm**)data;
  gw_method climb;
  gw_error* error = gw_find_method(next, "Natives", "climb", &climb);
  return error ? error : gw_call(next, climb, arguments, 1, result);
}

TEST(host_functions_call_back_in) {
  gw_vm *first = new_vm(), *second = new_vm(), *after_first = first;
  bind_function(first, "Natives#descend", descend, &after_first);
  bind_function(second, "Natives#descend", descend, &first);
  for (int between_two = 0; between_two < 2; between_two++) {
    after_first = between_two ? second : first;
    CHECK_EQ(call(first, "Natives#climb", ARGS(gw_int(49))).as.i, 49);
    FAILS(attempt(first, "Natives#climb", ARGS(gw_int(1000001))), GW_ERROR_EXCEPTION,
          "StackOverflowError");
    CHECK_EQ(call(first, "Natives#climb", ARGS(gw_int(3))).as.i, 3);
  }
}

static gw_vm* fibers_vm;

static void run_on_fiber(void (*body)(void)) {
  static char stack[64 << 10];
  ucontext_t fiber, back;
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &back;
  makecontext(&fiber, body, 0);
  swapcontext(&back, &fiber);
}

static void overflow(void) {
  FAILS(attempt(fibers_vm, "Calls#recurse", ARGS(gw_int(0))), GW_ERROR_EXCEPTION,
        "StackOverflowError");
  CHECK_EQ(call(fibers_vm, "Calls#next", NO_ARGS).as.i, 8);
}

static void be_refused(void) { MISUSE(gw_collect(fibers_vm), "another stack"); }

static gw_error* switch_stacks(gw_vm* vm) {
  run_on_fiber(be_refused);
  return NULL;
}

TEST(the_hosts_own_fibers_may_call_but_not_from_inside_a_callback) {
  fibers_vm = new_vm();
  run_on_fiber(overflow);
  bind_function(fibers_vm, "Natives#act", act, NULL);
  CHECK_HAS(observe(fibers_vm, switch_stacks), "returned");
}
