#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace mastic {

/// How to start a program. It leads a process group of its own, and its input is empty.
struct Launch {
  /// The first word is the program's path.
  std::vector<std::string> command;
  /// As NAME=value.
  std::vector<std::string> environment;
  /// The descriptor for its output and errors; -1 to drop them.
  int output = -1;
  /// A descriptor that it gets as kHandedDescriptor. It inherits no others.
  int handed = -1;
};

inline constexpr int kHandedDescriptor = 3;

/// Starts a program that outlives this process.
void StartDetached(const Launch& launch);

/// A running program. Its group is killed with this object, and it is killed if the thread that
/// started it ends.
class Process {
 public:
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  ~Process();

  /// Its exit code, or the negated signal that ended it; nothing if it runs on after the wait.
  std::optional<int> Wait(int millis) const;
  void SignalGroup(int number) const;

 private:
  pid_t id_;
  int watch_;
};

/// This process's variables, as NAME=value.
std::vector<std::string> WholeEnvironment();

}  // namespace mastic
