#include "registry/src/library.hpp"

#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <fstream>

#include "typetables/src/text.hpp"
#include "ufkit/errors.hpp"

namespace ufkit::detail {
namespace {

constexpr const char* entry_symbol = "ufkit_plugin_entry";

template <class Struct>
Struct read_sized(const Struct* source) {
  Struct copy{};
  if (source != nullptr) std::memcpy(&copy, source, std::min<std::size_t>(source->struct_size, sizeof copy));
  return copy;
}

/// The loader maps a half-copied library without complaint, and the process then dies of SIGBUS.
bool is_truncated(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const auto size = static_cast<std::uint64_t>(file.tellg());
  Elf64_Ehdr header{};
  file.seekg(0).read(reinterpret_cast<char*>(&header), sizeof header);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
    return false;
  file.seekg(static_cast<std::streamoff>(header.e_phoff));
  for (int i = 0; i < header.e_phnum; ++i) {
    Elf64_Phdr segment{};
    if (!file.read(reinterpret_cast<char*>(&segment), sizeof segment)) return true;
    if (segment.p_type == PT_LOAD && segment.p_offset + segment.p_filesz > size) return true;
  }
  return false;
}

}  // namespace

void Library::fail(const std::string& reason) const {
  throw PluginError(concat(path_.string(), ": ", reason));
}

Library::BuiltLoops Library::open() const {
  namespace mode = boost::dll::load_mode;
  if (is_truncated(path_)) fail("the library is truncated; copy or build it again");
  boost::dll::shared_library library;
  try {
    // Binding now makes a missing symbol an error here, rather than a crash in the middle of a call.
    library.load(path_, static_cast<mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE));
  } catch (const std::system_error& error) {
    // Boost appends an error code that is the same for every cause.
    const std::string_view message = error.what();
    fail(
        concat("cannot open the library: ", message.substr(0, message.rfind(": " + error.code().message()))));
  }
  if (!library.has(entry_symbol)) fail(concat("not a ufkit plugin: it does not export ", entry_symbol));

  const ufkit_plugin plugin = read_sized(library.get<const ufkit_plugin*()>(entry_symbol)());
  if (plugin.abi_version != UFKIT_ABI_VERSION) {
    fail(concat("built for ABI version ", plugin.abi_version, ", but this ufkit has version ",
                UFKIT_ABI_VERSION,
                plugin.abi_version > UFKIT_ABI_VERSION ? "; upgrade ufkit" : "; rebuild the plugin"));
  }
  BuiltLoops loops;
  for (std::uint64_t i = 0; i < plugin.loop_count; ++i) {
    const ufkit_loop loop = read_sized(plugin.loops == nullptr ? nullptr : plugin.loops[i]);
    if (loop.ufunc == nullptr || loop.types == nullptr)
      fail(concat("its loop ", i, " has no ufunc name or no types"));
    const auto text = [](const char* field) { return field == nullptr ? "" : field; };
    loops[{loop.ufunc, loop.types}] = {{text(loop.kernel), text(loop.team), text(loop.signature),
                                        text(loop.params), text(loop.errors), text(loop.scratch)},
                                       {read_sized(loop.cpu), read_sized(loop.cuda)}};
  }
  return loops;
}

const LoopCode& Library::bind(const UfuncSpec& ufunc, std::size_t loop) {
  const LoopTypes& types = ufunc.loops[loop];
  const std::lock_guard lock(mutex_);
  if (loops_.empty()) loops_ = open();

  const auto found = loops_.find({ufunc.name, to_string(types)});
  if (found == loops_.end()) {
    std::vector<std::string> built;
    for (const auto& [key, other] : loops_) {
      if (key.first == ufunc.name) built.push_back(key.second);
    }
    fail(concat("the table lists the loop ", to_string(types), " of ", ufunc.name,
                ", but the library was built ", built.empty() ? "without that ufunc" : "for " + join(built),
                "; rebuild the plugin"));
  }
  const LoopRecord& built = found->second.record;
  const LoopRecord listed = ufunc.record(loop);
  const auto compare = [&](std::string_view key, std::string LoopRecord::* field, bool blank_agrees) {
    if (built.*field == listed.*field ||
        (blank_agrees && ((built.*field).empty() || (listed.*field).empty())))
      return;
    fail(concat("the table gives the loop ", to_string(types), " of ", ufunc.name, " the ", key, ' ',
                quote(listed.*field), ", but the library was built with ", quote(built.*field),
                "; rebuild the plugin"));
  };
  compare("kernel", &LoopRecord::kernel, true);
  compare("signature", &LoopRecord::signature, false);
  compare("team", &LoopRecord::team, true);
  compare("params", &LoopRecord::params, false);
  compare("errors", &LoopRecord::errors, false);
  compare("scratch type", &LoopRecord::scratch, false);
  return found->second.code;
}

}  // namespace ufkit::detail
