// Lending an array to another library.
#pragma once

#include "python.hpp"
#include "ufkit/array.hpp"

namespace ufkit::python {

/// Keeps an array while a borrower has it. Borrowers let go with work still queued, so the array's queue then
/// waits for the default stream, and with it for every blocking stream, before the memory can be used again.
class Lent {
 public:
  explicit Lent(Array array) : array_(std::move(array)) {}
  Lent(const Lent&) = delete;
  Lent& operator=(const Lent&) = delete;
  ~Lent();

 private:
  Array array_;
};

nb::tuple dlpack_device(const Array& array);

/// `__dlpack__`, with the arguments that the array API gives it.
nb::object export_capsule(Array array, nb::handle stream, nb::handle max_version, nb::handle device,
                          std::optional<bool> copy);

/// Throws AttributeError for an array that the interface cannot describe, so that consumers look further.
nb::dict cuda_interface(const Array& array);

}  // namespace ufkit::python
