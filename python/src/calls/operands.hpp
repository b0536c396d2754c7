// What a call and the methods ask of their operands as a group.
#pragma once

#include "arrays/operand.hpp"

namespace ufkit::python {

/// Whether the call is the operand's to make. A null one does not.
bool overrides(nb::handle operand);

/// Whether it is an ndarray's subclass, or the like, that has a say in a result's type.
bool wraps_results(const Operand& operand);

/// A list has no device of its own, so it goes to that of the first array.
void send_data_to_arrays(std::span<Operand> operands);

/// Whether work on them may take long enough to matter to other threads. CUDA may block at any launch.
bool is_large(std::span<const Operand> operands);

/// For where NumPy makes an array of a Python number, which would hold an object. Throws OverflowError.
void refuse_huge(const Operand& operand);

}  // namespace ufkit::python
