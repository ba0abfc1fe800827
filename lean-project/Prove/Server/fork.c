/* `Prove.Fork`. Lean's own C compiler comes without the system's headers, so their few names are declared here. */
#include <lean/lean.h>

int fork(void);
int waitpid(int pid, int *status, int options);
void _exit(int status);
int prctl(int option, ...);
enum { WAIT_NO_HANG = 1, PR_SET_DUMPABLE = 4, PR_SET_CHILD_SUBREAPER = 36 };

static bool has_children(void) {
  int found, status;
  do found = waitpid(-1, &status, WAIT_NO_HANG);
  while (found > 0);
  return found == 0;
}

lean_obj_res prove_fork(void) {
#ifdef __linux__
  /* The copy cannot write to our memory, and a process that it leaves behind becomes our child. */
  prctl(PR_SET_DUMPABLE, 0L);
  prctl(PR_SET_CHILD_SUBREAPER, 1L);
#endif
  /* Outside the sandbox, the client's watchdog is a child from the start. */
  bool was_alone = !has_children();
  int status = 0;
  int copy = fork();
  if (copy == 0) {
    /* Only this thread is copied, so tasks need new ones. */
    lean_init_task_manager();
    return lean_io_result_mk_ok(lean_box(1));
  }
  if (copy < 0 || waitpid(copy, &status, 0) != copy) _exit(1);
  /* We end as the copy did, and report a signal as a shell does. */
  if (status != 0) _exit(status & 0x7f ? 128 + (status & 0x7f) : status >> 8);
  /* A process that is left could tamper with the next compile. */
  if (was_alone && has_children()) _exit(1);
  return lean_io_result_mk_ok(lean_box(0));
}
