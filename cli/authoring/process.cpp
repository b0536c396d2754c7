#include "authoring/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace ufkit::cli {
namespace {

sigset_t awaited_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that the parent ignores, as nohup does, stays ignored.
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  return signals;
}

/// posix_spawn cannot change directory before glibc 2.29. The commands that get here have only one thread.
[[noreturn]] void become(Command command, const std::filesystem::path& folder, int output) {
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  ::setpgid(0, 0);
  ::dup2(output, STDOUT_FILENO);
  ::dup2(output, STDERR_FILENO);
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  ::setenv("LC_ALL", "C", 1);
  ::setenv("TMPDIR", folder.c_str(), 1);
  ::setenv("PWD", folder.c_str(), 1);
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  if (::chdir(folder.c_str()) == 0) ::execv(words[0], words.data());
  std::perror(words[0]);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

HeldSignals::HeldSignals() {
  // If it were inherited as ignored, no child could be waited for.
  std::signal(SIGCHLD, SIG_DFL);
  const sigset_t signals = awaited_signals();
  ::sigprocmask(SIG_BLOCK, &signals, &before_);
}

HeldSignals::~HeldSignals() { ::sigprocmask(SIG_SETMASK, &before_, nullptr); }

Process::Process(const Command& command, const std::filesystem::path& folder)
    : output_(::memfd_create("output", MFD_CLOEXEC), command.front(), "cannot keep its output"),
      id_(::fork()) {
  if (id_ < 0) throw_from_errno(command.front(), "cannot run it");
  if (id_ == 0) become(command, folder, output_.descriptor());
  // Both sides do this, so that the group is there whichever runs first.
  ::setpgid(id_, id_);
}

Process::~Process() {
  if (id_ == 0) return;
  ::kill(-id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

Outcome Process::wait() {
  const sigset_t signals = awaited_signals();
  int status = 0;
  while (::waitpid(id_, &status, WNOHANG) == 0) {
    const int signal = ::sigwaitinfo(&signals, nullptr);
    if (signal > 0 && signal != SIGCHLD) {
      std::raise(signal);
      throw std::runtime_error("interrupted");
    }
  }
  id_ = 0;
  ::lseek(output_.descriptor(), 0, SEEK_SET);
  Outcome outcome{status == 0, output_.read_rest()};
  if (WIFSIGNALED(status)) outcome.output += std::string("error: ") + ::strsignal(WTERMSIG(status)) + "\n";
  return outcome;
}

}  // namespace ufkit::cli
