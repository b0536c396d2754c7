// The list type of a call's outputs.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>

namespace ufkit {

/// A list that needs no heap for a few items.
template <class T>
class SmallList {
 public:
  SmallList() = default;
  template <std::convertible_to<T> Item>
  SmallList(Item only) {
    push_back(std::move(only));
  }
  SmallList(std::initializer_list<T> items) {
    for (const T& item : items) push_back(item);
  }
  template <std::convertible_to<T> Item>
  SmallList(const std::vector<Item>& items) {
    for (const Item& item : items) push_back(item);
  }

  void push_back(T item) {
    if (many_.empty() && few_count_ < few_.size()) {
      few_[few_count_++] = std::move(item);
      return;
    }
    for (std::size_t i = 0; i < few_count_; ++i) many_.push_back(std::move(few_[i]));
    few_count_ = 0;
    many_.push_back(std::move(item));
  }

  std::size_t size() const { return few_count_ + many_.size(); }
  bool empty() const { return size() == 0; }
  const T* begin() const { return many_.empty() ? few_.data() : many_.data(); }
  const T* end() const { return begin() + size(); }
  const T& operator[](std::size_t index) const { return begin()[index]; }
  T& operator[](std::size_t index) { return many_.empty() ? few_[index] : many_[index]; }

 private:
  std::array<T, 4> few_{};
  std::size_t few_count_ = 0;
  std::vector<T> many_;
};

}  // namespace ufkit
