#include "davit/system/process.hpp"

#include <malloc.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "davit/error.hpp"

namespace davit::system {

void keep_freed_memory() {
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

std::string Exit::describe() const {
  return signal != 0 ? fmt::format("was stopped by a signal ({})", ::strsignal(signal))
                     : fmt::format("exited with status {}", status);
}

Process::Process(const std::vector<std::string>& command, const std::vector<Redirect>& redirects) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (const auto& [ours, theirs] : redirects) {
    ::posix_spawn_file_actions_adddup2(&actions, ours, theirs);
  }
  const int failure =
      ::posix_spawn(&pid_, command.at(0).c_str(), &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw Error("{}: cannot be run: {}", command[0], std::strerror(failure));
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

void Process::signal(int number) {
  if (!exit_) ::kill(pid_, number);
}

bool Process::is_running() const {
  siginfo_t ended{};
  return !exit_ && ::waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         ended.si_pid == 0;
}

Exit Process::wait() {
  if (!exit_) {
    int status = 0;
    while (::waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    exit_ = WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{WEXITSTATUS(status)};
  }
  return *exit_;
}

}  // namespace davit::system
