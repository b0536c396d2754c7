// A hand-written plugin that is odd in the way that its file's name says: a test copies it to libNAME.so.
#include <dlfcn.h>

#include <cstddef>
#include <stdexcept>
#include <string>

#include "ufkit/abi.h"

namespace {

bool is_called(const std::string& name) {
  Dl_info info{};
  dladdr(reinterpret_cast<void*>(&is_called), &info);
  return std::string(info.dli_fname).ends_with("/lib" + name + ".so");
}

ufkit_status negate(const ufkit_plan* plan, const ufkit_host* host) {
  if (is_called("fails")) return {UFKIT_FAILED, "it is Tuesday"};
  if (is_called("fails_silently")) return {99, nullptr};
  if (is_called("throws")) throw std::runtime_error("it is Wednesday");
  if (is_called("throws_a_number")) throw 7;
  const auto team_member = [](void* /*context*/, int64_t /*index*/) {
    throw std::runtime_error("no team spirit");
  };
  if (is_called("throws_in_the_pool")) host->run_together(host->thread_count, team_member, nullptr);
  if (is_called("throws_in_new_threads")) host->run_together(host->thread_count + 1, team_member, nullptr);
  for (int64_t i = 0; i < plan->shape[0]; ++i)
    reinterpret_cast<double*>(plan->data[1])[i] = -reinterpret_cast<double*>(plan->data[0])[i];
  return {UFKIT_OK, nullptr};
}

/// As a later abi.h might have it.
template <class Struct>
struct Grown : Struct {
  const char* unknown = "a field of the future";
};

Grown<ufkit_entry_points> code{{sizeof(ufkit_entry_points), 0, negate, {}, {}, {}, {}}};
Grown<ufkit_loop> loop{{sizeof(ufkit_loop), "negate", "d->d", {}, &code, {}, {}, {}, {}, {}, {}}};
const ufkit_loop* loops[]{&loop, &loop};
Grown<ufkit_plugin> plugin{{sizeof(ufkit_plugin), UFKIT_ABI_VERSION, 1, loops}};

}  // namespace

const ufkit_plugin* ufkit_plugin_entry() {
  if (is_called("newer")) {
    code.struct_size = sizeof code;
    code.flags = 1U << 31;
    loop.struct_size = sizeof loop;
    plugin.struct_size = sizeof plugin;
  }
  if (is_called("older")) {
    loop.struct_size = offsetof(ufkit_loop, signature);
    loop.signature = "not to be read";
  }
  if (is_called("entry_throws")) throw std::runtime_error("no licence");
  if (is_called("no_version")) plugin.abi_version = 0;
  if (is_called("no_plugin_size")) plugin.struct_size = 0;
  if (is_called("half_a_pointer")) plugin.struct_size = sizeof(ufkit_plugin) - 4;
  if (is_called("null_list")) plugin.loops = nullptr;
  if (is_called("absurd_count")) plugin.loop_count = UINT64_MAX;
  if (is_called("repeats")) plugin.loop_count = 2;
  if (is_called("null_loop")) loops[0] = nullptr;
  if (is_called("null_types")) loop.types = nullptr;
  if (is_called("no_code_size")) code.struct_size = 0;
  if (is_called("null_map")) code.map = nullptr;
  return is_called("null_plugin") ? nullptr : &plugin;
}
