#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/file.h"

namespace mastic {
namespace {

std::vector<char*> Pointers(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Other threads may hold locks at the fork, so the child makes only system calls.
pid_t Fork(const Launch& launch, bool detached) {
  if (access(launch.command[0].c_str(), X_OK) != 0) throw SystemError("run", launch.command[0]);
  const std::vector<char*> command = Pointers(launch.command);
  const std::vector<char*> environment = Pointers(launch.environment);
  const File nothing("/dev/null", O_RDWR);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw SystemError("run", launch.command[0]);
  if (child > 0) return child;
  setsid();
  if (detached ? _Fork() != 0 : prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
    _exit(0);
  const int output = launch.output < 0 ? nothing.descriptor() : launch.output;
  dup2(nothing.descriptor(), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(launch.handed < 0 ? STDIN_FILENO : launch.handed, kHandedDescriptor);
  fcntl(kHandedDescriptor, F_SETFD, 0);
  closefrom(kHandedDescriptor + 1);
  execve(command[0], command.data(), environment.data());
  _exit(127);
}

}  // namespace

void StartDetached(const Launch& launch) {
  const pid_t starter = Fork(launch, /*detached=*/true);
  TEMP_FAILURE_RETRY(waitpid(starter, nullptr, 0));
}

Process::Process(const Launch& launch)
    : id_(Fork(launch, /*detached=*/false)),
      watch_(static_cast<int>(syscall(SYS_pidfd_open, id_, 0))) {}

Process::~Process() {
  SignalGroup(SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
  close(watch_);
}

std::optional<int> Process::Wait(int millis) const {
  pollfd ended = {watch_, POLLIN, 0};
  poll(&ended, 1, millis);
  // It is not reaped yet, so that no other group can take its ID.
  siginfo_t status = {};
  if (waitid(P_PID, id_, &status, WEXITED | WNOHANG | WNOWAIT) != 0)
    throw SystemError("wait for", "a child process");
  if (status.si_pid == 0) return std::nullopt;
  return status.si_code == CLD_EXITED ? status.si_status : -status.si_status;
}

void Process::SignalGroup(int number) const {
  // Just after the fork it has no group yet.
  if (kill(-id_, number) != 0) kill(id_, number);
}

std::vector<std::string> WholeEnvironment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable)
    variables.emplace_back(*variable);
  return variables;
}

}  // namespace mastic
