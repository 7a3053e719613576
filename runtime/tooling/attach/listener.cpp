#include "runtime/tooling/attach/listener.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "runtime/classlib/threads/java_threads.h"
#include "runtime/tooling/attach/requests.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

std::atomic<int> listening_socket = -1;

std::string socket_path() { return fmt::format("/tmp/.java_pid{}", getpid()); }

bool is_trusted(uid_t user) { return user == geteuid() || user == 0; }

bool is_own_file(const std::string& path, mode_t type) {
  struct stat status = {};
  return lstat(path.c_str(), &status) == 0 && is_trusted(status.st_uid) && (status.st_mode & S_IFMT) == type;
}

// It is private from the start, and gets its name when it is ready. Neither step follows a link.
int open_socket() {
  sockaddr_un address = {.sun_family = AF_UNIX};
  (socket_path() + ".tmp").copy(address.sun_path, sizeof address.sun_path - 1);
  unlink(address.sun_path);
  const int opened = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fchmod(opened, S_IRUSR | S_IWUSR) == 0 &&
      bind(opened, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      listen(opened, SOMAXCONN) == 0 && lchown(address.sun_path, geteuid(), getegid()) == 0 &&
      rename(address.sun_path, socket_path().c_str()) == 0)
    return opened;
  fmt::print(stderr, "tamp: warning: no tool can attach, since {} cannot be made: {}\n", socket_path(),
             std::strerror(errno));
  unlink(address.sun_path);
  close(opened);
  return -1;
}

// A client that stalls holds up the others only so long.
bool admit(int client) {
  constexpr timeval kPatience = {.tv_sec = 5};
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(client, SOL_SOCKET, direction, &kPatience, sizeof kPatience);
  ucred peer = {};
  socklen_t size = sizeof peer;
  return getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && is_trusted(peer.uid);
}

std::optional<AttachRequest> receive_request(int client) {
  std::string bytes(AttachRequest::kMostBytes, 0);
  for (size_t size = 0;;) {
    const ssize_t received = TEMP_FAILURE_RETRY(recv(client, &bytes[size], bytes.size() - size, 0));
    if (received <= 0) return std::nullopt;
    size += received;
    if (std::optional<AttachRequest> request = parse_attach_request({bytes.data(), size})) return request;
    if (size == bytes.size()) return std::nullopt;
  }
}

void send_all(int client, std::string_view bytes) {
  for (ssize_t sent = 0; !bytes.empty() && sent >= 0; bytes.remove_prefix(std::max<ssize_t>(sent, 0)))
    sent = TEMP_FAILURE_RETRY(send(client, bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

void serve_client(Thread& thread, int client) {
  const std::optional<AttachRequest> request = admit(client) ? receive_request(client) : std::nullopt;
  if (!request) return;
  std::string answer;
  {
    const InsideJava inside(thread);
    answer = answer_attach_request(thread, *request);
  }
  send_all(client, answer);
}

void serve_clients(Thread& thread) {
  constexpr int kPauseMicros = 100'000;
  const OutsideJava outside(thread, CallerHolds::Nothing);
  for (int socket = listening_socket;;) {
    const int client = accept4(socket, nullptr, nullptr, SOCK_CLOEXEC);
    if (client >= 0) {
      serve_client(thread, client);
      close(client);
    } else if (socket != listening_socket) {
      close(std::exchange(socket, listening_socket));
    } else {
      usleep(kPauseMicros);  // perhaps the process has too many files open
    }
  }
}

}  // namespace

bool is_asked_to_listen() {
  const std::string name = fmt::format(".attach_pid{}", getpid());
  return is_own_file(name, S_IFREG) || is_own_file("/tmp/" + name, S_IFREG);
}

// Something that cleans /tmp may have removed the socket's file. Then it takes a new socket.
void start_listening(Thread& thread) {
  if (listening_socket >= 0 && is_own_file(socket_path(), S_IFSOCK)) return;
  const int opened = open_socket();
  if (opened < 0) return;
  if (const int earlier = listening_socket.exchange(opened); earlier >= 0) {
    shutdown(earlier, SHUT_RDWR);
  } else if (!start_service_thread(thread, "Attach Listener", serve_clients).ok()) {
    thread.take_exception();
    remove_attach_socket();
    close(listening_socket.exchange(-1));
  }
}

// An earlier process with this number may have left one, which would keep tools from asking.
void remove_attach_socket() { unlink(socket_path().c_str()); }

}  // namespace tamp
