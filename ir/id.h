// Strong ids, and the vector that they index.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace passdiff::ir {

// A position in one of a shader's arrays. The default id names nothing and tests as false.
template <typename Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(size_t index) : index_(static_cast<uint32_t>(index)) {}

  constexpr uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != kNone; }
  constexpr Id next() const { return Id(index_ + 1); }
  constexpr Id previous() const { return Id(index_ - 1); }
  constexpr auto operator<=>(const Id&) const = default;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  uint32_t index_ = kNone;
};

using TypeId = Id<struct TypeTag>;
using VariableId = Id<struct VariableTag>;
using FunctionId = Id<struct FunctionTag>;
using BlockId = Id<struct BlockTag>;
// An instruction, by its position in its function, and the value that it defines.
using ValueId = Id<struct ValueTag>;

// The ids from `first` up to but not including `last`, for range-based loops.
template <typename IdType>
struct IdRange {
  struct Iterator {
    IdType id;
    IdType operator*() const { return id; }
    void operator++() { id = id.next(); }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {first}; }
  Iterator end() const { return {last}; }

  IdType first;
  IdType last;
};

// A vector that only its own kind of id can index.
template <typename IdType, typename T>
class IdVector : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  using Base::Base;

  typename Base::reference operator[](IdType id) { return Base::operator[](id.index()); }
  typename Base::const_reference operator[](IdType id) const {
    return Base::operator[](id.index());
  }
  bool contains(IdType id) const { return id.index() < this->size(); }
  IdType next_id() const { return IdType(this->size()); }
  IdRange<IdType> ids() const { return {IdType(0), next_id()}; }

  IdType Add(T element) {
    this->push_back(std::move(element));
    return IdType(this->size() - 1);
  }
};

}  // namespace passdiff::ir
