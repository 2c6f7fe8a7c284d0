/* What embedding HotSpot through JNI costs. Prints "name value unit" lines. Linux only.
 *
 *   J=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
 *   $J/bin/javac Plugin.java
 *   cc -O2 jni_baseline.c -o jni_baseline -I$J/include -I$J/include/linux \
 *      -L$J/lib/server -Wl,-rpath,$J/lib/server -ljvm
 *   ./jni_baseline [JVM option...]      for example: -Xint -Djava.class.path=DIR
 *
 * Plugin.class is looked for in the current directory unless a class path is given.
 * Each per-call figure is the wall-clock mean of one batch, after a warm-up batch, and
 * every call into Java is followed by the exception check that JNI requires.
 * vm_create excludes the dynamic loading of libjvm.so; the rss figures are whole-process.
 */
#define _POSIX_C_SOURCE 200809L
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARMUP_CALLS = 200000, TIMED_CALLS = 1000000, TEXT_BYTES = 32 };
static const char TEXT[TEXT_BYTES + 1] = "0123456789abcdef0123456789abcdef";

static JNIEnv* env;
static jclass plugin;
static jmethodID add, echo, call_host;

static void require(int ok, const char* what) {
  if (ok) return;
  if (env && (*env)->ExceptionCheck(env)) (*env)->ExceptionDescribe(env);
  fprintf(stderr, "jni_baseline: %s failed\n", what);
  exit(1);
}

static void require_no_exception(const char* what) { require(!(*env)->ExceptionCheck(env), what); }

static double now_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

/* The number after `key` in /proc/self/status. */
static long proc_status(const char* key) {
  FILE* f = fopen("/proc/self/status", "r");
  require(f != NULL, "opening /proc/self/status");
  char line[256];
  long value = -1;
  while (fgets(line, sizeof line, f))
    if (strncmp(line, key, strlen(key)) == 0) value = atol(line + strlen(key));
  fclose(f);
  require(value >= 0, key);
  return value;
}

static jint JNICALL host_add(JNIEnv* e, jclass c, jint a, jint b) {
  (void)e;
  (void)c;
  return a + b;
}

static jmethodID static_method(const char* name, const char* signature) {
  jmethodID id = (*env)->GetStaticMethodID(env, plugin, name, signature);
  require(id != NULL, name);
  return id;
}

static void load_plugin(void) {
  plugin = (*env)->FindClass(env, "Plugin");
  require(plugin != NULL, "loading Plugin");
  add = static_method("add", "(II)I");
  echo = static_method("echo", "(Ljava/lang/String;)Ljava/lang/String;");
  call_host = static_method("callHost", "(I)I");
  JNINativeMethod native = {"hostAdd", "(II)I", (void*)host_add};
  require((*env)->RegisterNatives(env, plugin, &native, 1) == JNI_OK, "RegisterNatives");
}

static void host_to_guest(int n) {
  jint sum = 0;
  for (int i = 0; i < n; i++) {
    jvalue args[2] = {{.i = sum}, {.i = 1}};
    sum = (*env)->CallStaticIntMethodA(env, plugin, add, args);
    require_no_exception("add");
  }
  require(sum == n, "result of add");
}

static void guest_to_host(int n) {
  jint sum = (*env)->CallStaticIntMethod(env, plugin, call_host, n);
  require_no_exception("callHost");
  require(sum == n, "result of callHost");
}

/* C bytes -> new String -> echo() -> C bytes. */
static void string_round_trip(int n) {
  char out[TEXT_BYTES + 1] = "";
  for (int i = 0; i < n; i++) {
    jvalue arg = {.l = (*env)->NewStringUTF(env, TEXT)};
    require(arg.l != NULL, "NewStringUTF");
    jstring result = (*env)->CallStaticObjectMethodA(env, plugin, echo, &arg);
    require_no_exception("echo");
    (*env)->GetStringUTFRegion(env, result, 0, TEXT_BYTES, out);
    (*env)->DeleteLocalRef(env, result);
    (*env)->DeleteLocalRef(env, arg.l);
  }
  require(memcmp(out, TEXT, TEXT_BYTES) == 0, "result of echo");
}

static void global_ref_new_delete(int n) {
  for (int i = 0; i < n; i++) {
    jobject ref = (*env)->NewGlobalRef(env, plugin);
    require(ref != NULL, "NewGlobalRef");
    (*env)->DeleteGlobalRef(env, ref);
  }
}

static void measure(const char* name, void (*batch)(int)) {
  batch(WARMUP_CALLS);
  double start = now_ns();
  batch(TIMED_CALLS);
  printf("%s %.1f ns\n", name, (now_ns() - start) / TIMED_CALLS);
}

int main(int argc, char** argv) {
  JavaVMOption* options = calloc((size_t)argc, sizeof *options);
  require(options != NULL, "calloc");
  options[0].optionString = "-XX:-UsePerfData"; /* no hsperfdata file; later options win */
  for (int i = 1; i < argc; i++) options[i].optionString = argv[i];
  JavaVMInitArgs init = {.version = JNI_VERSION_10, .nOptions = argc, .options = options};

  JavaVM* vm;
  double start = now_ns();
  require(JNI_CreateJavaVM(&vm, (void**)&env, &init) == JNI_OK, "JNI_CreateJavaVM");
  printf("vm_create %.2f ms\n", (now_ns() - start) / 1e6);
  printf("rss_after_create %ld KiB\n", proc_status("VmRSS:"));
  printf("rss_anon_after_create %ld KiB\n", proc_status("RssAnon:"));
  printf("threads_after_create %ld threads\n", proc_status("Threads:"));

  start = now_ns();
  load_plugin();
  printf("plugin_load %.2f ms\n", (now_ns() - start) / 1e6);

  measure("host_to_guest_call", host_to_guest);
  measure("guest_to_host_call", guest_to_host);
  measure("string32_round_trip", string_round_trip);
  measure("global_ref_new_delete", global_ref_new_delete);

  (*vm)->DestroyJavaVM(vm);
  free(options);
  return 0;
}
