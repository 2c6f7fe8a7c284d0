// What becomes of a VM's class path when its files change, or its loader runs short.
#include <sys/stat.h>
#include <utime.h>

#include "harness.h"

// Each test works in its scratch folder, and has a VM there that packs jars.
static gw_vm* new_packer(void) {
  CHECK_EQ(chdir(scratch_folder()), 0);
  gw_config* config = new_config();
  gw_config_allow_path(config, ".", GW_READ_WRITE);
  return start(config);
}

static void pack(gw_vm* packer, const char* path, const char* edition, bool commented) {
  call(packer, "Packed#pack", ARGS(gw_text(path), gw_text(edition), gw_boolean(commented)));
}

static gw_config* config_on(const char* class_path) {
  gw_config* config = new_config();
  gw_config_add_option(config, "-cp");
  gw_config_add_option(config, class_path);
  return config;
}

static gw_vm* start_on(gw_config* config) {
  gw_vm* vm = start(config);
  call(vm, "Packed#start", NO_ARGS);
  return vm;
}

static void check_edition(gw_vm* vm, const char* edition) {
  CHECK_HAS(text_of(vm, call(vm, "Packed#ofClass", NO_ARGS)), edition);
  CHECK_HAS(text_of(vm, call(vm, "Packed#ofResource", NO_ARGS)), edition);
}

TEST(a_vm_keeps_the_jar_that_it_opened) {
  gw_vm* packer = new_packer();
  for (int round = 0; round < 4; round++) {
    pack(packer, "live.jar", "1", round % 2);
    pack(packer, "next.jar", "2", round % 2);
    gw_config *first = config_on("live.jar"), *second = config_on("live.jar");
    if (round >= 2) gw_config_allow(first, GW_ALLOW_ALL_FILES);
    gw_vm* replaced = start_on(first);
    CHECK_EQ(rename("next.jar", "live.jar"), 0);
    gw_vm* removed = start_on(second);
    check_edition(replaced, "1");
    CHECK_EQ(utime("live.jar", &(struct utimbuf){1, 1}), 0);
    CHECK_EQ(remove("live.jar"), 0);
    check_edition(removed, "2");
    // A guest that opens the file for itself sees what has happened to it.
    FAILS(attempt(removed, "Packed#sizeOf", ARGS(gw_text("live.jar"))), GW_ERROR_EXCEPTION,
          "NoSuchFileException");
    OK(gw_vm_free(replaced));
    OK(gw_vm_free(removed));
  }
}

TEST(a_jar_that_is_overwritten_in_place_gives_no_mixture) {
  gw_vm* packer = new_packer();
  pack(packer, "live.jar", "1", false);
  CHECK_EQ(utime("live.jar", &(struct utimbuf){1, 1}), 0);
  gw_vm* vm = start_on(config_on("live.jar"));
  pack(packer, "live.jar", "2", false);
  FAILS(attempt(vm, "Packed#ofClass", NO_ARGS), GW_ERROR_EXCEPTION, "NoClassDefFoundError");
  check_edition(start_on(config_on("live.jar")), "2");
}

TEST(vms_share_one_descriptor_for_a_jar) {
  pack(new_packer(), "live.jar", "1", false);
  long before = descriptor_count();
  gw_vm* vms[4];
  for (size_t i = 0; i < COUNT(vms); i++) {
    vms[i] = start_on(config_on("live.jar"));
    check_edition(vms[i], "1");
  }
  for (size_t i = 0; i < COUNT(vms); i++) {
    CHECK_EQ(descriptor_count(), before + 1);
    OK(gw_vm_free(vms[i]));
  }
  CHECK_EQ(descriptor_count(), before);
}

TEST(a_loader_that_ran_short_still_finds_its_resources) {
  gw_vm* packer = new_packer();
  pack(packer, "live.jar", "1", false);
  pack(packer, "other.jar", "2", false);
  call(packer, "Packed#packReference", ARGS(gw_text("front.jar"), gw_text("absent.jar live.jar")));
  for (int short_of_stack = 0; short_of_stack < 2; short_of_stack++) {
    gw_config* config = config_on("front.jar");
    gw_config_allow_path(config, ".", GW_READ_ONLY);
    gw_config_add_option(config, "-Xmx4m");
    gw_vm* vm = start_on(config);
    call(vm, "Packed#rehearseSearch", ARGS(gw_text("other.jar")));
    if (short_of_stack) {
      CHECK(call(vm, "Packed#searchWhileDeep", NO_ARGS).as.z);
    } else {
      CHECK(call(vm, "Packed#searchWhileShort", NO_ARGS).as.i > 0);
    }
    check_edition(vm, "1");
    OK(gw_vm_free(vm));
  }
}

static gw_error* try_config(gw_config* config) {
  gw_config_allow_path(config, "tenant", GW_READ_WRITE);
  gw_vm* vm;
  gw_error* error = gw_vm_new(config, &vm);
  gw_config_free(config);
  OK(gw_vm_free(vm));
  return error;
}

TEST(a_link_that_a_guest_could_have_made_grants_nothing) {
  gw_vm* packer = new_packer();
  CHECK(mkdir("tenant", 0700) == 0 && mkdir("secret", 0700) == 0);
  pack(packer, "secret/other.jar", "2", false);
  CHECK(symlink("../secret", "tenant/out") == 0 && symlink("tenant/out", "hosts own") == 0);
  CHECK_EQ(symlink("../secret/other.jar", "tenant/plugin.jar"), 0);
  const char* entries[] = {"tenant/out", "tenant/out/other.jar", "tenant/plugin.jar", "tenant/*",
                           "hosts own"};
  for (size_t i = 0; i < COUNT(entries); i++)
    FAILS(try_config(config_on(entries[i])), GW_ERROR_DENIED, "may be a guest's");

  gw_config* config = config_on(".");
  gw_config_set_working_directory(config, "tenant/out");
  FAILS(try_config(config), GW_ERROR_DENIED, "tenant/out");
  config = new_config();
  gw_config_allow_path(config, "tenant/out", GW_READ_ONLY);
  FAILS(try_config(config), GW_ERROR_DENIED, "tenant/out");

  config = config_on("tenant/plugin.jar");
  gw_config_allow_path(config, "secret", GW_READ_ONLY);
  OK(try_config(config));
}

TEST(other_links_on_the_class_path_are_followed) {
  gw_vm* packer = new_packer();
  CHECK_EQ(mkdir("tenant", 0700), 0);
  pack(packer, "tenant/first.jar", "1", false);
  pack(packer, "second.jar", "2", false);
  CHECK(symlink("first.jar", "tenant/1") == 0 && symlink("second.jar", "2") == 0);
  const char* entries[] = {"tenant/1", "2"};
  for (size_t i = 0; i < COUNT(entries); i++) {
    gw_config* config = config_on(entries[i]);
    gw_config_allow_path(config, "tenant", GW_READ_WRITE);
    check_edition(start_on(config), i == 0 ? "1" : "2");
  }
}

TEST(a_wildcard_starts_at_the_working_directory_of_the_vm) {
  gw_vm* packer = new_packer();
  CHECK_EQ(mkdir("tenant", 0700), 0);
  pack(packer, "tenant/first.jar", "1", false);
  gw_config* config = config_on("*");
  gw_config_set_working_directory(config, "tenant");
  check_edition(start_on(config), "1");
}
