// One line on standard error that is redrawn in place, and only on a terminal.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

namespace ufkit::cli {

class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { draw(""); }

  void show(std::size_t step, std::size_t steps, const std::string& what) {
    // A line that wrapped could not be redrawn.
    constexpr std::size_t longest = 78;
    draw(('[' + std::to_string(step + 1) + '/' + std::to_string(steps) + "] " + what).substr(0, longest));
  }

 private:
  void draw(const std::string& line) {
    if (!is_terminal_ || line == shown_) return;
    std::fprintf(stderr, "\r%s\033[K", line.c_str());
    shown_ = line;
  }

  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  std::string shown_;
};

}  // namespace ufkit::cli
