// Grants of the network, and waits for it. Every server is the test's own, on a loopback address,
// and a stand-in for the resolver keeps all names away from the system's.
#include <arpa/inet.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "harness.h"

#define TEXT(...) (snprintf(text, sizeof text, __VA_ARGS__), text)
#define NOT_GRANTED "The host has not granted "

static char text[512];
static atomic_int look_ups;

// Each name is 127.0.0.1, but one that begins with "silent" never gets an answer.
__attribute__((visibility("default"))) int getaddrinfo(const char* name, const char* service,
                                                       const struct addrinfo* hints,
                                                       struct addrinfo** list) {
  static struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {0x0100007f}};
  static struct addrinfo answer = {.ai_addr = (struct sockaddr*)&address};
  look_ups++;
  while (strncmp(name, "silent", 6) == 0) pause();
  *list = &answer;
  return 0;
}

__attribute__((visibility("default"))) void freeaddrinfo(struct addrinfo* list) {}

typedef struct {
  int fd, port;
} Server;

static struct sockaddr_in loopback(int port) {
  return (struct sockaddr_in){AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
}

static Server new_server(int type) {
  struct sockaddr_in address = loopback(0);
  const int fd = socket(AF_INET, type, 0);
  CHECK_EQ(bind(fd, &address, sizeof address), 0);
  CHECK(type == SOCK_DGRAM || listen(fd, SOMAXCONN) == 0);
  CHECK_EQ(getsockname(fd, &address, &(socklen_t){sizeof address}), 0);
  return (Server){fd, ntohs(address.sin_port)};
}

static bool has_been_called(Server server) {
  return poll(&(struct pollfd){server.fd, POLLIN}, 1, 0) != 0;
}

// Either may be NULL.
static gw_config* config_granting(const char* to_connect, const char* to_listen) {
  gw_config* config = new_config();
  if (to_connect) gw_config_allow_connect(config, to_connect);
  if (to_listen) gw_config_allow_listen(config, to_listen);
  return config;
}

#define OUTCOME(vm, member, ...) text_of(vm, call(vm, "Caller#" member, ARGS(__VA_ARGS__)))

static const char* connect_to(gw_vm* vm, const char* host, Server server) {
  return OUTCOME(vm, "connect", gw_text(host), gw_int(server.port));
}

TEST(the_network_is_denied_by_default) {
  const Server server = new_server(SOCK_STREAM);
  gw_config* config = new_config();
  gw_config_allow(config, GW_ALLOW_ALL_FILES | GW_ALLOW_ENVIRONMENT);
  gw_vm* vm = start(config);
  CHECK_HAS(connect_to(vm, "localhost", server),
            TEXT(NOT_GRANTED "connecting to 127.0.0.1:%d", server.port));
  CHECK_HAS(OUTCOME(vm, "connectChannel", gw_int(server.port)), NOT_GRANTED "connecting");
  CHECK_HAS(OUTCOME(vm, "lookUp", gw_text("db.example.test")), NOT_GRANTED "looking up");
  CHECK_HAS(OUTCOME(vm, "listen", gw_text("127.0.0.1"), gw_int(0)), NOT_GRANTED "listening");
  CHECK_HAS(OUTCOME(vm, "listen", gw_text("127.0.0.1"), gw_int(server.port)), NOT_GRANTED);
  CHECK_HAS(OUTCOME(vm, "listenOnPath", gw_text(TEXT("%s/socket", scratch_folder()))), NOT_GRANTED);
  CHECK_HAS(text_of(vm, call(vm, "Caller#interfaces", NO_ARGS)), "true localhost/127.0.0.1");
  CHECK(look_ups == 0 && !has_been_called(server));
}

TEST(a_grant_covers_its_addresses_and_ports_however_they_are_spelt) {
  const Server granted = new_server(SOCK_STREAM), other = new_server(SOCK_STREAM);
  gw_vm* vm = start(config_granting(TEXT("127.0.0.0/31:%d", granted.port), NULL));
  const char* const spellings[] = {"127.0.0.1", "localhost", "LocalHost.",
                                   "0.0.0.0",   "127.1",     "::ffff:127.0.0.1"};
  for (size_t i = 0; i < COUNT(spellings); i++) {
    CHECK_HAS(connect_to(vm, spellings[i], granted), "done");
    CHECK_HAS(connect_to(vm, spellings[i], other), NOT_GRANTED);
  }
  CHECK(!strstr(OUTCOME(vm, "connectToMapped", gw_int(other.port)), "done"));
  CHECK_HAS(OUTCOME(vm, "listen", gw_text("127.0.0.1"), gw_int(granted.port)), NOT_GRANTED);
  CHECK(look_ups == 0 && !has_been_called(other));

  vm = start(config_granting("127.0.0.2/31:*", "127.0.0.1:0"));
  CHECK_HAS(connect_to(vm, "127.0.0.1", other), NOT_GRANTED);
  CHECK_HAS(OUTCOME(vm, "listen", gw_text("127.0.0.1"), gw_int(0)), "done");
  CHECK_HAS(OUTCOME(vm, "listen", gw_text("127.0.0.2"), gw_int(0)), NOT_GRANTED);
}

TEST(a_name_reaches_only_what_its_own_look_up_gave) {
  const Server server = new_server(SOCK_STREAM), other = new_server(SOCK_STREAM);
  gw_vm* vm = start(config_granting(TEXT("DB.example.test:%d", server.port), NULL));
  CHECK_HAS(OUTCOME(vm, "connectAs", gw_text("db.example.test"), gw_text("127.0.0.1"),
                    gw_int(server.port)),
            NOT_GRANTED);
  CHECK_HAS(OUTCOME(vm, "lookUp", gw_text("secret.db.example.test")), NOT_GRANTED);
  CHECK(look_ups == 0 && !has_been_called(server));
  CHECK_HAS(connect_to(vm, "db.Example.test.", server), "done");
  CHECK_HAS(connect_to(vm, "db.example.test", other), NOT_GRANTED);

  // The tenants get the address from the library's cache, and each has its own grants.
  gw_template* from;
  gw_vm *granted, *refused;
  gw_config* config = config_granting("db.example.test:*", NULL);
  OK(gw_template_new(vm, &from));
  OK(gw_vm_new_from(from, config, &granted));
  OK(gw_vm_new_from(from, NULL, &refused));
  CHECK_HAS(connect_to(granted, "db.example.test", server), "done");
  CHECK_HAS(connect_to(refused, "db.example.test", server), NOT_GRANTED);
  gw_template_free(from);
  gw_config_free(config);

  // Anybody may own a name below a domain, so it leads to no address of this machine.
  vm = start(config_granting("*.example.test:*", NULL));
  CHECK_HAS(OUTCOME(vm, "lookUp", gw_text("any.example.test")), "done");
  CHECK_HAS(OUTCOME(vm, "lookUp", gw_text("badexample.test")), NOT_GRANTED);
  CHECK_HAS(connect_to(vm, "any.example.test", other), NOT_GRANTED "connecting");
  CHECK(!has_been_called(other));
}

static bool allow_first_name(void* port, const gw_network_request* request) {
  if (request->use == GW_LOOK_UP) return !request->address && !strcmp(request->name, "first.test");
  return request->use == GW_CONNECT && request->name && !strcmp(request->name, "first.test") &&
         !strcmp(request->address, "127.0.0.1") && request->port == *(int*)port;
}

TEST(a_host_decides_in_a_callback) {
  Server server = new_server(SOCK_STREAM);
  const Server other = new_server(SOCK_STREAM);
  gw_config* config = new_config();
  gw_config_set_network_check(config, allow_first_name, &server.port, NULL);
  gw_vm* vm = start(config);
  CHECK_HAS(connect_to(vm, "127.0.0.1", server), NOT_GRANTED);
  CHECK_HAS(OUTCOME(vm, "lookUp", gw_text("second.test")), NOT_GRANTED "looking up");
  CHECK_HAS(connect_to(vm, "first.test", server), "done");
  CHECK_HAS(connect_to(vm, "first.test", other), NOT_GRANTED);
  CHECK_HAS(OUTCOME(vm, "listen", gw_text("127.0.0.1"), gw_int(0)), NOT_GRANTED);
  CHECK_EQ(look_ups, 1);
}

TEST(a_grant_that_is_misspelt_is_named) {
  const char* const grants[][2] = {
      {"example.test", "its ports"},      {"example.test:65536", "its ports"},
      {"example.test:9-8", "its ports"},  {"https://example.test:443", "begin with"},
      {"::1:80", "begin with"},           {"10.0.0.0/33:80", "begin with"},
      {"10.0.0:80", "begin with"},        {":80", "begin with"},
      {"*example.test:80", "begin with"}, {" example.test:80", "begin with"}};
  for (size_t i = 0; i < COUNT(grants); i++) {
    gw_config* config = config_granting(grants[i][0], NULL);
    MISUSE(gw_vm_new(config, &(gw_vm*){NULL}), grants[i][1]);
    gw_config_free(config);
  }
}

TEST(a_client_hears_datagrams_only_from_granted_peers) {
  const Server peer = new_server(SOCK_DGRAM), stranger = new_server(SOCK_DGRAM);
  gw_vm* vm = start(config_granting(TEXT("127.0.0.1:%d", peer.port), NULL));
  const struct sockaddr_in guest = loopback(call(vm, "Caller#openDatagrams", NO_ARGS).as.i);
  CHECK_HAS(OUTCOME(vm, "send", gw_int(stranger.port)), NOT_GRANTED);
  CHECK_HAS(OUTCOME(vm, "send", gw_int(peer.port)), "done");
  CHECK_EQ(sendto(stranger.fd, "s", 1, 0, &guest, sizeof guest), 1);
  CHECK_EQ(sendto(peer.fd, "p", 1, 0, &guest, sizeof guest), 1);
  CHECK_EQ(call(vm, "Caller#receive", NO_ARGS).as.i, 'p');
  CHECK(!has_been_called(stranger));
  FAILS(gw_template_new(vm, &(gw_template*){NULL}), GW_ERROR_MISUSE, "an open socket");
}

TEST(a_unix_socket_needs_a_grant_of_its_own) {
  CHECK(chdir(scratch_folder()) == 0 && mkdir("open", 0700) == 0 && mkdir("closed", 0700) == 0);
  gw_config* config = config_granting(NULL, scratch_folder());
  gw_config_allow_path(config, scratch_folder(), GW_READ_WRITE);
  gw_vm* server = start(config);
  CHECK_HAS(OUTCOME(server, "listenOnPath", gw_text("open/socket")), "done");
  CHECK_HAS(OUTCOME(server, "listenOnPath", gw_text("closed/socket")), "done");
  CHECK_HAS(OUTCOME(server, "connectToPath", gw_text("open/socket")), NOT_GRANTED "connecting");
  CHECK_EQ(symlink("../closed/socket", "open/link"), 0);
  gw_vm* client = start(config_granting(TEXT("%s/open", scratch_folder()), NULL));
  CHECK_HAS(OUTCOME(client, "connectToPath", gw_text("open/socket")), "done");
  CHECK_HAS(OUTCOME(client, "connectToPath", gw_text("open/link")), NOT_GRANTED);
  CHECK_HAS(OUTCOME(client, "connectToPath", gw_text("open/../closed/socket")), NOT_GRANTED);
}

TEST(a_guest_trusts_the_certificates_of_the_system) {
  struct stat kept;
  const int64_t size = call(new_vm(), "Caller#sizeOfCertificates", NO_ARGS).as.j;
  CHECK(stat("/etc/ssl/certs/java/cacerts", &kept) == 0 ? size == kept.st_size : size > 0);
}

static void run_until_blocked(gw_vm* vm, gw_task task) {
  gw_task_state state = GW_TASK_READY;
  while (state == GW_TASK_READY) OK(gw_task_resume(vm, task, 0, &state, NULL));
  CHECK_EQ(state, GW_TASK_BLOCKED);
}

// Frees a VM in which a task and a thread are waiting, after a call that has waited has timed out.
// Gives whether that timeout was fatal.
static bool end_waits(const char* kind, Server server, uint64_t time_limit) {
  const long descriptors = descriptor_count();
  gw_vm* vm = start(config_granting("*:*", "127.0.0.1:0"));
  const gw_value arguments[] = {gw_text(kind), gw_int(server.port)};
  gw_task task;
  OK(gw_task_new(vm, method(vm, "Caller#waitForEver"), arguments, 2, &task));
  run_until_blocked(vm, task);
  call(vm, "Caller#waitInBackground", arguments, 2);
  gw_error* error = attempt_within(vm, time_limit, "Caller#waitForEver", arguments, 2);
  const bool is_fatal = gw_error_is_fatal(error);
  CHECK_EQ(gw_error_get_kind(error), GW_ERROR_TIMEOUT);
  gw_error_free(error);
  OK(gw_vm_free(vm));
  CHECK_EQ(descriptor_count(), descriptors);
  return is_fatal;
}

TEST(every_wait_for_the_network_can_be_ended) {
  const Server server = new_server(SOCK_STREAM);
  const char* const kinds[] = {"read", "write", "accept", "receive", "select", "look-up"};
  for (size_t i = 0; i < COUNT(kinds); i++) {
    // On a busy machine the time may run out before the wait, where that can be fatal.
    for (uint64_t limit = 50 * MS; end_waits(kinds[i], server, limit); limit *= 2)
      CHECK(limit < 2000 * MS);
  }
}

TEST(sockets_count_against_the_descriptor_limit_and_close_with_their_vm) {
  const long descriptors = descriptor_count();
  gw_config* config = new_config();
  gw_config_set_descriptor_limit(config, 40);
  gw_vm* vm = start(config);
  CHECK_EQ(call(vm, "Caller#hoardSockets", NO_ARGS).as.i, 40);
  OK(gw_vm_free(vm));
  CHECK_EQ(descriptor_count(), descriptors);
}

static void note_ready(void* flag, gw_task task) { *(atomic_bool*)flag = true; }

enum { MOST_TASKS = 10000 };

// In a process of its own, which has its own limit on descriptors. It answers no connection until
// it has one more than `count`.
static pid_t serve_all_at_once(Server server, int count) {
  static int connections[MOST_TASKS + 1];
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int i = 0; i <= count; i++) connections[i] = accept(server.fd, NULL, NULL);
  for (int i = 0; i < count; i++) {
    char byte;
    if (read(connections[i], &byte, 1) != 1 || write(connections[i], &(char){byte + 1}, 1) != 1)
      _exit(1);
  }
  _exit(0);
}

TEST(a_tenant_calls_a_server_from_many_tasks_while_its_neighbour_is_refused) {
  static gw_task tasks[MOST_TASKS];
  static atomic_bool is_ready[MOST_TASKS];
  const int count = stress_factor > 1 ? MOST_TASKS : 400;
  struct rlimit limit;
  CHECK_EQ(getrlimit(RLIMIT_NOFILE, &limit), 0);
  limit.rlim_cur = limit.rlim_max;
  CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur > (rlim_t)count + 100);
  const Server server = new_server(SOCK_STREAM);
  const pid_t serving = serve_all_at_once(server, count);

  gw_vm *source = new_vm(), *tenant, *neighbour;
  gw_template* from;
  const gw_method ask = method(source, "Caller#ask");
  gw_config* config = config_granting(TEXT("127.0.0.1:%d", server.port), NULL);
  gw_config_set_descriptor_limit(config, count);
  OK(gw_template_new(source, &from));
  OK(gw_vm_new_from(from, config, &tenant));
  OK(gw_vm_new_from(from, NULL, &neighbour));
  gw_template_free(from);
  gw_config_free(config);

  const long threads = thread_count();
  for (int i = 0; i < count; i++) {
    OK(gw_task_new(tenant, ask, ARGS(gw_int(server.port), gw_int(i % 100)), &tasks[i]));
    OK(gw_task_on_wake(tenant, tasks[i], note_ready, &is_ready[i], NULL));
    run_until_blocked(tenant, tasks[i]);
  }
  // Those are the reactor, the compiler's, the collector's and the library's daemons.
  CHECK_FOOTPRINT(thread_count() < threads + 10 + 3 * sysconf(_SC_NPROCESSORS_ONLN));
  FAILS(gw_call(neighbour, ask, ARGS(gw_int(server.port), gw_int(0)), NULL), GW_ERROR_EXCEPTION,
        NOT_GRANTED);
  const struct sockaddr_in address = loopback(server.port);
  CHECK_EQ(connect(socket(AF_INET, SOCK_STREAM, 0), &address, sizeof address), 0);

  // A task is resumed only after its wake function has been called.
  for (int left = count; left > 0; sched_yield()) {
    for (int i = 0; i < count; i++) {
      gw_task_state state = GW_TASK_READY;
      gw_value answer;
      if (!atomic_exchange(&is_ready[i], false)) continue;
      while (state == GW_TASK_READY) OK(gw_task_resume(tenant, tasks[i], 0, &state, &answer));
      if (state != GW_TASK_DONE) continue;
      CHECK_EQ(answer.as.i, i % 100 + 1);
      OK(gw_task_free(tenant, tasks[i]));
      is_ready[i] = false;
      left--;
    }
  }
  int status;
  CHECK(waitpid(serving, &status, 0) == serving && status == 0);
}
