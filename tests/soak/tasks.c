// Tasks wait in one queue, so that each slice may run on another thread. Their drivers make no
// plain call, which could wait for a task that nobody is left to resume.
#include "soak.h"

enum { MAX_JOBS = 32 };

typedef struct Job {
  struct Job* next;
  Tenant* tenant;
  gw_task task;
  int64_t expected;
  gw_pending* pending;
  int64_t answer;  // For `pending`.
} Job;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Job *first, *last;
static atomic_int job_count;
static _Thread_local Job* running;

static void enqueue(Job* job) {
  pthread_mutex_lock(&mutex);
  job->next = NULL;
  *(first ? &last->next : &first) = job;
  last = job;
  pthread_mutex_unlock(&mutex);
}

static Job* dequeue(void) {
  pthread_mutex_lock(&mutex);
  Job* job = first;
  if (job) first = job->next;
  pthread_mutex_unlock(&mutex);
  return job;
}

bool answer_later(gw_vm* vm, int64_t answer) {
  if (!running || running->tenant->vm != vm) return false;
  running->answer = answer;
  return judge(running->tenant, gw_suspend(vm, &running->pending));
}

static void make_job(void) {
  Tenant* tenant = pick_tenant();
  if (!tenant) return;
  int64_t seed = (int64_t)(random_bits() >> 2);
  int count = 1 + random_below(MAX_TERMS);
  gw_value way = gw_int(one_in(4) ? ASK_HOST_WAY : random_below(SUM_WAYS));
  gw_task task;
  if (!judge(tenant,
             gw_task_new(tenant->vm, tenant->sum, ARGS(way, gw_long(seed), gw_int(count)), &task)))
    return leave_tenant(tenant);
  Job* job = calloc(1, sizeof *job);
  *job = (Job){.tenant = tenant, .task = task, .expected = sum_of_terms(seed, count)};
  job_count++;
  enqueue(job);
}

static void end_job(Job* job) {
  judge(job->tenant, gw_task_free(job->tenant->vm, job->task));
  leave_tenant(job->tenant);
  gw_complete(job->pending, gw_long(job->answer));  // Late, and perhaps after the VM's end.
  free(job);
  job_count--;
}

// Whether the task has ended.
static bool resume(Job* job) {
  gw_task_state state;
  gw_value sum;
  gw_complete(job->pending, gw_long(job->answer));
  job->pending = NULL;
  running = job;
  gw_error* error =
      gw_task_resume(job->tenant->vm, job->task, (uint64_t)20000 << random_below(8), &state, &sum);
  running = NULL;
  if (!judge(job->tenant, error)) return true;
  if (state == GW_TASK_BLOCKED) usleep(500);
  if (state != GW_TASK_DONE) return false;
  CHECK_EQ(sum.as.j, job->expected);
  tallies[TASKS]++;
  return true;
}

bool drive_a_task(bool may_make_one) {
  if (may_make_one && job_count < MAX_JOBS) make_job();
  Job* job = dequeue();
  if (!job) {
    usleep(1000);
    return job_count > 0;
  }
  bool harried = job->tenant->temper == HARRIED;
  if (harried && one_in(200)) OK(gw_task_cancel(job->tenant->vm, job->task));
  if ((harried && one_in(200)) || resume(job)) {
    end_job(job);
  } else {
    enqueue(job);
  }
  return true;
}
