// The socket /tmp/.java_pidPID, through which `jcmd` and its kin attach. It exists only once a tool has
// asked. Invariant: only the process's own user and root are served.
#pragma once

namespace tamp {

struct Thread;

// A tool asks by making a file .attach_pidPID, and then sending SIGQUIT.
bool is_asked_to_listen();

// Unless it is listening already. One thread at a time calls this.
void start_listening(Thread& thread);

void remove_attach_socket();

}  // namespace tamp
