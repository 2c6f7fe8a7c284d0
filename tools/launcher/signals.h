#ifndef GANGWAY_TOOLS_LAUNCHER_SIGNALS_H_
#define GANGWAY_TOOLS_LAUNCHER_SIGNALS_H_

namespace gangway {

class Vm;

// Makes SIGINT, SIGTERM and SIGHUP run the shutdown hooks and exit, as under java.
// SIGQUIT prints a thread dump and updates the GC report; SIGUSR1 dumps the heap.
// Call it on the process's only thread, or one whose siblings take no signal.
void WatchSignals(Vm& vm);
// Lets that thread end, so that the VM can be freed.
void StopWatchingSignals();

// Makes an access to a truncated mapped file throw InternalError, and any other bad access or
// instruction print a crash report. Writes fail without a signal.
void HandleFaults();

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_SIGNALS_H_
