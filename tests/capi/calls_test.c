// Finding members, calling them, and the errors that come back.
#include <fenv.h>

#include "harness.h"

TEST(calls_pass_every_type) {
  gw_vm* vm = new_vm();
  gw_value text = call(vm, "Calls#all",
                       ARGS(gw_boolean(true), gw_byte(-2), gw_char(65535), gw_short(-4), gw_int(-5),
                            gw_long(INT64_MIN), gw_float(0.5f), gw_double(-1e100), gw_null()));
  CHECK_HAS(text_of(vm, text), "true -2 65535 -4 -5 -9223372036854775808 0.5 -1.0E100 null");
  gw_value byte = call(vm, "Calls#byte negate(byte)", ARGS(gw_byte(3)));
  CHECK(byte.type == GW_BYTE && byte.as.b == -3);
  CHECK_EQ(call(vm, "Calls#long add(long, long)", ARGS(gw_long(1LL << 40), gw_long(1))).as.j,
           (1LL << 40) + 1);
  CHECK(call(vm, "java.lang.Math#double sqrt(double)", ARGS(gw_double(9))).as.d == 3);
  CHECK_EQ(call(vm, "Hog#void drop()", NO_ARGS).type, GW_VOID);
  OK(gw_vm_free(vm));
}

TEST(calls_construct_and_dispatch) {
  gw_vm* vm = new_vm();
  gw_scope scope;
  OK(gw_scope_open(vm, &scope));
  gw_value square = call(vm, "Calls.Square#Square(int side)", ARGS(gw_int(3)));
  CHECK_EQ(call(vm, "Calls$Shape#int area()", &square, 1).as.i, 9);
  CHECK_EQ(call(vm, "java.util.function.IntSupplier#int getAsInt()", &square, 1).as.i, -9);
  CHECK_EQ(call(vm, "Calls$Square#int getAsInt()", &square, 1).as.i, -9);
  bool is;
  OK(gw_is_instance(vm, square.as.object, "Calls.Shape", &is));
  CHECK(is);
  OK(gw_is_instance(vm, square.as.object, "java.lang.String", &is));
  CHECK(!is);
  gw_method found;
  MISUSE(gw_find_method(vm, "Calls.Shape", "Shape()", &found), "abstract");
}

TEST(methods_are_spelt_as_in_java) {
  gw_vm* vm = new_vm();
  const char* spellings[] = {
      "Calls#int count(java.util.List, int[][], java.lang.Object[])",
      ("Calls#  static  int count ( List<Map<String, ?>> items, final int grid[] [], Object... "
       "rest "
       ") ;"),
      "Calls#public <T> int count(List<T>,int [][],Object...) throws Exception\r\n",
      "Calls#count",
  };
  for (size_t i = 0; i < COUNT(spellings); i++)
    CHECK_EQ(method(vm, spellings[i]).id, method(vm, spellings[0]).id);
  CHECK_EQ(call(vm, "Calls#int when(java.sql.Date)", ARGS(gw_null())).as.i, 2);

  gw_method found = {1};
  FAILS(gw_find_method(vm, "Calls", "int add(int)", &found), GW_ERROR_NOT_FOUND,
        "Near matches:\n  static int add(int, int)\n  static long add(long, long)");
  CHECK_EQ(found.id, 0);
  FAILS(gw_find_method(vm, "Calls", "String Ecko(String)", &found), GW_ERROR_NOT_FOUND,
        "echo(java.lang.String)");
  FAILS(gw_find_method(vm, "Calls", "void somethingElse()", &found), GW_ERROR_NOT_FOUND,
        "It declares:");
  FAILS(gw_find_method(vm, "no.Such", "void f()", &found), GW_ERROR_NOT_FOUND, "class path");
  FAILS(gw_find_method(vm, "", "void f()", &found), GW_ERROR_NOT_FOUND, "class path");
  MISUSE(gw_find_method(vm, "Calls", "int when(Date)", &found), "java.sql.Date");
  const char* malformed[] = {"",         "(II)I",  "int add(int, int", "int add(int,)",
                             "add(II)I", "a b c()"};
  for (size_t i = 0; i < COUNT(malformed); i++) {
    MISUSE(gw_find_method(vm, "Calls", malformed[i], &found), "is not a declaration");
  }
}

TEST(values_are_checked_against_the_method) {
  gw_vm* vm = new_vm();
  const char* add = "Calls#int add(int, int)";
  MISUSE(attempt(vm, add, ARGS(gw_int(1))), "takes 2 argument(s) but is given 1");
  MISUSE(attempt(vm, add, NULL, 2), "NULL");
  MISUSE(attempt(vm, add, ARGS(gw_int(1), gw_long(1))),
         "arguments[1] of int Calls.add(int, int): a GW_LONG");
  MISUSE(attempt(vm, add, ARGS(gw_null(), gw_int(1))), "GW_OBJECT is given where int");
  MISUSE(attempt(vm, add, ARGS((gw_value){.type = (gw_type)15}, gw_int(1))), "no valid tag");
  MISUSE(attempt(vm, "Calls#echo", ARGS(gw_int(1))), "java.lang.String is declared");
  MISUSE(attempt(vm, "Calls#echo", ARGS(gw_bytes("x", 1))), "a byte[] is given");
  MISUSE(attempt(vm, "Calls$Shape#area", ARGS(gw_null())), "receiver is null");
  MISUSE(attempt(vm, "Calls$Shape#area", ARGS(gw_text("x"))), "Calls$Shape is declared");
  MISUSE(gw_call(vm, (gw_method){0}, NO_ARGS, NULL), "gw_method");
  MISUSE(gw_call(new_vm(), method(vm, "Calls#next"), NO_ARGS, NULL), "another VM's");
  MISUSE(gw_call(NULL, method(vm, "Calls#next"), NO_ARGS, NULL), "NULL");
  MISUSE(gw_find_method(vm, NULL, "f()", &(gw_method){0}), "class_name");
  MISUSE(gw_find_method(vm, "Calls", NULL, &(gw_method){0}), "declaration");
  MISUSE(gw_find_method(vm, "Calls", "next", NULL), "out");
}

TEST(fields_are_read_and_written) {
  gw_vm* vm = new_vm();
  gw_field counter, label, constant, side, scale;
  gw_value value;
  OK(gw_find_field(vm, "Calls", "static int counter", &counter));
  OK(gw_field_get(vm, counter, gw_null(), &value));
  CHECK_EQ(value.as.i, 7);
  OK(gw_field_set(vm, counter, gw_null(), gw_int(41)));
  CHECK_EQ(call(vm, "Calls#next", NO_ARGS).as.i, 42);
  OK(gw_find_field(vm, "Calls", "label", &label));
  OK(gw_field_set(vm, label, gw_null(), gw_text("hi")));
  OK(gw_field_get(vm, label, gw_null(), &value));
  CHECK_HAS(text_of(vm, value), "hi");

  gw_value square = call(vm, "Calls$Square#Square(int)", ARGS(gw_int(3)));
  OK(gw_find_field(vm, "Calls$Square", "int side", &side));
  OK(gw_find_field(vm, "Calls$Square", "double scale", &scale));
  OK(gw_field_get(vm, scale, square, &value));
  CHECK(value.type == GW_DOUBLE && value.as.d == 1.5);
  OK(gw_field_set(vm, side, square, gw_int(5)));
  MISUSE(gw_field_set(vm, side, square, gw_double(5)), "GW_DOUBLE");
  MISUSE(gw_field_get(vm, side, gw_null(), &value), "not static");
  MISUSE(gw_field_get(vm, side, gw_text(""), &value), "is declared");
  MISUSE(gw_field_get(vm, (gw_field){method(vm, "Calls#next").id}, gw_null(), &value), "gw_field");
  OK(gw_find_field(vm, "Calls", "int CONSTANT", &constant));
  MISUSE(gw_field_set(vm, constant, gw_null(), gw_int(2)), "final");
  FAILS(gw_find_field(vm, "Calls", "long counter", &counter), GW_ERROR_NOT_FOUND,
        "static int counter");
  CHECK_EQ(call(vm, "Calls$Square#area", &square, 1).as.i, 25);
}

TEST(exceptions_come_with_trace_and_cause) {
  gw_vm* vm = new_vm();
  gw_value result = gw_int(1);
  gw_error* error = gw_call(vm, method(vm, "Calls#fail"),
                            ARGS(gw_text("b\xc3\xa4"
                                         "d")),
                            &result);
  CHECK_EQ(result.type, GW_VOID);
  bool is;
  OK(gw_is_instance(vm, gw_error_exception(error), "java.lang.IllegalStateException", &is));
  CHECK(is);
  CHECK_EQ(call(vm, "Calls#next", NO_ARGS).as.i, 8);
  OK(gw_vm_free(vm));
  CHECK_HAS(gw_error_class(error), "java.lang.IllegalStateException");
  CHECK_HAS(gw_error_message(error),
            "b\xc3\xa4"
            "d");
  CHECK_HAS(gw_error_trace(error), "\tat Calls.fail(Calls.java:");
  CHECK_HAS(gw_error_text(gw_error_cause(error)), "java.io.IOException: disk");
  CHECK(!gw_error_cause(gw_error_cause(error)));
  FAILS(error, GW_ERROR_EXCEPTION, "IllegalStateException: b");
  CHECK(gw_error_get_kind(NULL) == GW_OK && !*gw_error_text(NULL));
}

TEST(awkward_exceptions_are_contained) {
  gw_vm* vm = new_vm();
  FAILS(attempt(vm, "Calls#failAwkwardly", ARGS(gw_boolean(false))), GW_ERROR_EXCEPTION,
        "from the field");
  FAILS(attempt_within(vm, 50 * MS, "Calls#failAwkwardly", ARGS(gw_boolean(true))),
        GW_ERROR_TIMEOUT, "");
  FAILS(attempt(vm, "Calls#recurse", ARGS(gw_int(0))), GW_ERROR_EXCEPTION, "StackOverflowError");
  FAILS(attempt(vm, "Calls$Broken#get", NO_ARGS), GW_ERROR_EXCEPTION,
        "ExceptionInInitializerError");
  FAILS(attempt(vm, "Calls$Broken#get", NO_ARGS), GW_ERROR_EXCEPTION, "NoClassDefFoundError");
  FAILS(attempt(vm, "Calls#sum", ARGS(gw_null())), GW_ERROR_EXCEPTION,
        "Cannot read the array length");
}

TEST(the_hosts_rounding_mode_stays_its_own) {
  fesetround(FE_TOWARDZERO);
  CHECK(call(new_vm(), "Calls#third", ARGS(gw_float(1))).as.f == 0x1.555556p-2f);
  CHECK_EQ(fegetround(), FE_TOWARDZERO);
}

static void* call_and_allocate(void* vm) {
  gw_method echo = method(vm, "Calls#echo");
  for (int i = 0; i < 200; i++) {
    gw_value result;
    call(vm, "Hog#churn", ARGS(gw_int(50)));
    OK(gw_call(vm, echo, ARGS(gw_text("same")), &result));
    CHECK_HAS(text_of(vm, result), "same");
  }
  gw_root* thread = malloc(sizeof *thread);
  OK(gw_root_new(vm, call(vm, "Calls#thread", NO_ARGS).as.object, thread));
  return thread;
}

TEST(host_threads_attach_and_leave_by_themselves) {
  gw_vm* vm = new_vm_with("-Xmx8m");
  CHECK_HAS(text_of(vm, call(vm, "Calls#threadName", NO_ARGS)), "main");
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT(threads); i++) threads[i] = spawn(call_and_allocate, vm);
  for (size_t i = 0; i < COUNT(threads); i++) {
    void* root;
    pthread_join(threads[i], &root);  // This thread is attached, idle, and holds up no collection.
    CHECK(!call(vm, "java.lang.Thread#isAlive", ARGS(gw_rooted(*(gw_root*)root))).as.z);
    free(root);
  }
  CHECK(stats_of(vm).pauses > 0);
  OK(gw_vm_free(vm));
}
