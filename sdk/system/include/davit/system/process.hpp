#pragma once

#include <optional>
#include <string>
#include <vector>

namespace davit::system {

/// Has this process keep freed memory for reuse. Telemetry passes through in large blocks, and
/// asking the kernel afresh for each one costs more than reading it.
void keep_freed_memory();

/// How a process ended.
struct Exit {
  int status = 0;
  int signal = 0;

  bool succeeded() const { return status == 0 && signal == 0; }
  /// "exited with status 3", or "was stopped by a signal (Segmentation fault)".
  std::string describe() const;
};

/// One of our descriptors, and the number under which the child gets it.
struct Redirect {
  int ours;
  int theirs;
};

/// A child process, killed if it outlives this object.
class Process {
 public:
  /// `command[0]` is the program's path. No shell is involved.
  explicit Process(const std::vector<std::string>& command,
                   const std::vector<Redirect>& redirects = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number);
  Exit wait();
  bool is_running() const;
  int id() const { return pid_; }

 private:
  int pid_ = 0;
  std::optional<Exit> exit_;
};

}  // namespace davit::system
