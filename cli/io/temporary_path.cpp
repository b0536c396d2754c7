#include "io/temporary_path.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <random>
#include <string>

namespace ufkit::cli {
namespace {

/// Never freed, since the handler may be reading the list on any thread.
struct Entry {
  std::string path;
  const Entry* next;
};
std::atomic<const Entry*> entries = nullptr;

void delete_all_and_stop(int signal) {
  for (const Entry* entry = entries; entry != nullptr; entry = entry->next) ::unlink(entry->path.c_str());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that the parent ignores, as nohup does, stays ignored.
    if (std::signal(signal, delete_all_and_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

std::string random_name() {
  std::random_device random;
  return ".ufkit-" + std::to_string(random()) + std::to_string(random()) + ".tmp";
}

}  // namespace

TemporaryPath::TemporaryPath(const std::filesystem::path& folder) {
  if (entries == nullptr) handle_signals();
  entries = new Entry{folder / random_name(), entries};
  path_ = entries.load()->path.c_str();
}

TemporaryPath::~TemporaryPath() { ::unlink(path_); }

}  // namespace ufkit::cli
