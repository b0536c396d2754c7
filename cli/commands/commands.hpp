// The commands, and what each takes from the command line. They throw on failure.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ufkit::cli {

/// What `resolve` and `run` share.
struct CallFlags {
  std::optional<std::string> dtype{};
  std::optional<std::string> signature{};
  std::string casting = "same_kind";
  std::string device = "auto";
};

struct ListRequest {
  bool json = false;
};
void list_ufuncs(const ListRequest& request);
void list_devices(const ListRequest& request);

struct ShowRequest {
  std::string name{};
  bool json = false;
};
void show_ufunc(const ShowRequest& request);

struct ResolveRequest {
  std::string name{};
  std::vector<std::string> types{};
  CallFlags flags{};
  bool json = false;
};
void resolve_types(const ResolveRequest& request);

struct RunRequest {
  std::string name{};
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};
  CallFlags flags{};
};
void run_ufunc(const RunRequest& request);

}  // namespace ufkit::cli
