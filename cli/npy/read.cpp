#include "npy/read.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <vector>

#include "io/file.hpp"
#include "npy/header.hpp"
#include "ufkit/creation.hpp"

namespace ufkit::cli {
namespace {

NpyHeader read_header(const File& file) {
  std::string bytes(npy_prefix_size, '\0');
  bytes.resize(file.read(bytes.data(), bytes.size()));
  bytes.resize(npy_header_size(bytes));
  bytes.resize(npy_prefix_size + file.read(bytes.data() + npy_prefix_size, bytes.size() - npy_prefix_size));
  return parse_npy_header(bytes);
}

void require_all_data(const NpyHeader& header, std::size_t available) {
  if (available >= header.data_bytes) return;
  throw NpyError("truncated: " + std::string(to_string(header.dtype)) + " of shape " +
                 to_string(header.shape) + " needs " + std::to_string(header.data_bytes) +
                 " bytes of data, but there are " + std::to_string(available));
}

Array allocate(const NpyHeader& header) {
  return empty(header.shape, header.dtype, {}, {.order = header.fortran_order ? Order::F : Order::C});
}

Array read_from_regular_file(const File& file, const NpyHeader& header, std::size_t bytes_left) {
  require_all_data(header, bytes_left);
  Array array = allocate(header);
  require_all_data(header, file.read(array.data(), header.data_bytes));
  return array;
}

/// A pipe has no size to check the header against, so memory is taken only as data arrives.
Array read_from_stream(const File& file, const NpyHeader& header) {
  constexpr std::size_t piece_size = 1 << 20;
  std::deque<std::vector<std::byte>> pieces;
  for (std::size_t total = 0; total < header.data_bytes;) {
    auto& piece = pieces.emplace_back(std::min(piece_size, header.data_bytes - total));
    const std::size_t count = file.read(piece.data(), piece.size());
    total += count;
    if (count < piece.size()) require_all_data(header, total);
  }
  Array array = allocate(header);
  for (auto* next = static_cast<std::byte*>(array.data()); !pieces.empty(); pieces.pop_front()) {
    next = std::ranges::copy(pieces.front(), next).out;
  }
  return array;
}

void make_native(const Array& array, const NpyHeader& header) {
  auto* const first = static_cast<unsigned char*>(array.data());
  auto* const last = first + header.data_bytes;
  if (header.byte_swapped) {
    const std::int64_t width =
        item_size(header.dtype) / (kind_of(header.dtype) == DTypeKind::complex ? 2 : 1);
    for (auto* part = first; part != last; part += width) std::reverse(part, part + width);
  }
  // NumPy takes any byte but zero as true, while C++ allows only 0 and 1.
  if (header.dtype == DType::bool_) std::replace_if(first, last, [](auto byte) { return byte > 1; }, 1);
}

}  // namespace

Array read_npy(const std::string& name) {
  const File file = File::open_for_reading(name);
  try {
    const NpyHeader header = read_header(file);
    const std::optional<std::size_t> bytes_left = file.bytes_left();
    Array array =
        bytes_left ? read_from_regular_file(file, header, *bytes_left) : read_from_stream(file, header);
    make_native(array, header);
    return array;
  } catch (const Error& error) {
    throw NpyError(name + ": " + error.what());
  }
}

}  // namespace ufkit::cli
