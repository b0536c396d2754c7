// Running other programs, with no shell in between.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "io/file.hpp"

namespace ufkit::cli {

/// A program's path, and then its arguments.
using Command = std::vector<std::string>;

/// While this lives, SIGINT, SIGTERM and SIGHUP are held back, and make Process::wait throw. The signal ends
/// the program once the objects made after this one have cleaned up.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

 private:
  sigset_t before_{};
};

struct Outcome {
  bool succeeded;
  /// Standard output and standard error together, untranslated.
  std::string output;
};

class Process {
 public:
  /// It runs in `folder`, and keeps its temporary files there.
  Process(const Command& command, const std::filesystem::path& folder);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Kills it, and whatever it started, unless it was waited for.
  ~Process();

  Outcome wait();

 private:
  HeldSignals held_;
  File output_;
  pid_t id_;
};

}  // namespace ufkit::cli
