// The launcher's handling of signals. It is here because the library must install no handler in a
// host's process.
#ifndef GANGWAY_TOOLS_LAUNCHER_SIGNALS_H_
#define GANGWAY_TOOLS_LAUNCHER_SIGNALS_H_

namespace gangway {

class Vm;

// Makes SIGINT, SIGTERM and SIGHUP run the shutdown hooks and exit, as under java.
// SIGQUIT prints a thread dump and updates the GC report; SIGUSR1 dumps the heap.
// Java code may take over any signal but SIGQUIT and those of faults, through sun.misc.Signal.
// Call it on the process's only thread, or one whose siblings take no signal.
void WatchSignals(Vm& vm);
// Ends the thread that waits for signals, so that the VM can be freed.
void StopWatchingSignals();

// Makes an access to a truncated mapped file throw InternalError, and any other bad access or
// instruction print a crash report. A write to a closed pipe or past the limit on file size then
// fails without a signal.
void HandleFaults();

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_SIGNALS_H_
