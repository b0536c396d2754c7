#include "npy/write.hpp"

#include "npy/header.hpp"

namespace ufkit::cli {

void write_npy(const Array& array, const File& file) {
  const Array dense = array.is_contiguous(Order::A) ? array : array.copy(Order::C);
  const std::string header = format_npy_header(dense.dtype(), dense.shape(), !dense.is_contiguous(Order::C));
  file.write(header.data(), header.size());
  file.write(dense.data(), static_cast<std::size_t>(dense.nbytes()));
}

}  // namespace ufkit::cli
