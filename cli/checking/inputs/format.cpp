#include "checking/inputs/format.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "ufkit/sdk/convert.hpp"

namespace ufkit::cli::checking {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Visit>
auto with_type(DType part, Visit visit) {
  switch (part) {
    case DType::bool_: return visit(bool{});
    case DType::int8: return visit(int8_t{});
    case DType::uint8: return visit(uint8_t{});
    case DType::int16: return visit(int16_t{});
    case DType::uint16: return visit(uint16_t{});
    case DType::int32: return visit(int32_t{});
    case DType::uint32: return visit(uint32_t{});
    case DType::int64: return visit(int64_t{});
    case DType::uint64: return visit(uint64_t{});
    case DType::float16: return visit(half{});
    case DType::bfloat16: return visit(bfloat16{});
    case DType::float32: return visit(float{});
    default: return visit(double{});
  }
}

template <class Visit>
auto with_word(int bytes, Visit visit) {
  switch (bytes) {
    case 1: return visit(uint8_t{});
    case 2: return visit(uint16_t{});
    case 4: return visit(uint32_t{});
    default: return visit(uint64_t{});
  }
}

}  // namespace

Format::Format(DType dtype)
    : part(dtype == DType::complex64    ? DType::float32
           : dtype == DType::complex128 ? DType::float64
                                        : dtype),
      parts(part == dtype ? 1 : 2),
      bytes(static_cast<int>(item_size(part))),
      width(part == DType::bool_ ? 1 : 8 * bytes),
      is_real(kind_of(part) == DTypeKind::floating),
      is_signed(kind_of(part) >= DTypeKind::signed_integer),
      digits(width),
      max_exponent(width - 1) {
  if (!is_real) return;
  digits = part == DType::float16 ? 11 : part == DType::bfloat16 ? 8 : part == DType::float32 ? 24 : 53;
  max_exponent = (1 << (width - digits - 1)) - 1;
  min_exponent = 1 - max_exponent;
}

Bits Format::encode(double value) const {
  return with_type(part, [&]<class T>(T) {
    const T converted = convert<T>(value);
    Bits bits = 0;
    std::memcpy(&bits, &converted, sizeof converted);
    return bits;
  });
}

double Format::decode(Bits bits) const {
  return with_type(part, [&]<class T>(T value) {
    std::memcpy(&value, &bits, sizeof value);
    return convert<double>(value);
  });
}

bool Format::is_nan(Bits bits) const { return is_real && std::isnan(decode(bits)); }

Bits Format::rank_of(Bits bits) const {
  return is_real && (bits & sign_bit()) != 0 ? ~bits & mask() : bits ^ sign_bit();
}

Bits Format::at_rank(Bits rank) const {
  return is_real && (rank & sign_bit()) == 0 ? ~rank & mask() : rank ^ sign_bit();
}

Bits Format::load(const void* data, std::int64_t index) const {
  return with_word(bytes, [&](auto word) -> Bits {
    std::memcpy(&word, static_cast<const char*>(data) + index * bytes, sizeof word);
    return word;
  });
}

void Format::store(void* data, std::int64_t index, Bits bits) const {
  with_word(bytes,
            [&](auto word) { std::memcpy(static_cast<char*>(data) + index * bytes, &bits, sizeof word); });
}

}  // namespace ufkit::cli::checking
