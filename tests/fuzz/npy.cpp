#include <algorithm>

#include "npy/header.hpp"
#include "targets.hpp"

namespace ufkit::fuzz {
namespace {

bool check(std::string_view input) {
  const auto header = unless_refused<cli::NpyError>([&] { return cli::parse_npy_header(input); });
  if (!header) return false;
  const std::size_t size = cli::npy_header_size(input.substr(0, cli::npy_prefix_size));
  require(size >= cli::npy_prefix_size && size <= input.size(), "the prefix says where the data starts");

  auto bytes = static_cast<long double>(item_size(header->dtype));
  for (const std::int64_t axis : header->shape) bytes *= static_cast<long double>(axis);
  require(bytes == static_cast<long double>(header->data_bytes), "the data's size never wraps round");

  const std::string written = cli::format_npy_header(header->dtype, header->shape, header->fortran_order);
  const cli::NpyHeader again = cli::parse_npy_header(written);
  require(written.size() % 64 == 0 && again.dtype == header->dtype && again.shape == header->shape &&
              again.fortran_order == header->fortran_order && !again.byte_swapped,
          "what is read can be written, and read again");
  return true;
}

std::string version_2(const std::string& dict) {
  return "\x93NUMPY" + std::string{2, 0, static_cast<char>(dict.size()), 0, 0, 0} + dict;
}

}  // namespace

Target npy_target() {
  return {
      "npy",
      check,
      {cli::format_npy_header(DType::float32, {2, 3}, false), cli::format_npy_header(DType::bool_, {}, true),
       version_2(R"({"shape": (4611686018427387L, 0L,), "descr": ">c16", "fortran_order": True})"),
       version_2("{'descr':'=i2','fortran_order':False,'shape':(7,)}\n")}};
}

}  // namespace ufkit::fuzz
