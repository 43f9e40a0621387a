// What kernels in C++ use.  The containers own nothing, so their elements lie at the driver's guard
// pages and overlap as it chooses.  Only `checked` holds a subscript against its length.
#define _GLIBCXX_NO_ASSERTIONS
#include <algorithm>
#include <complex>
#include <span>
#include <vector>

#define restrict __restrict
#define __auto_type auto

template <class T> struct lender {
  using value_type = T;
  T *memory;
  T *allocate(size_t) {
    return memory;
  }
  void deallocate(T *, size_t) {}
  void construct(T *) {}
};

template <class T> struct lent_vector : std::vector<T, lender<T>> {
  lent_vector(T *memory, size_t length) : std::vector<T, lender<T>>(lender<T>{memory}) {
    this->reserve(length + 1);
    this->resize(length);
  }
};

template <class T> struct view {
  T *memory;
  size_t length;
  T &operator[](long i) const {
    return memory[i];
  }
};

struct out_of_range {};

// Some walks along a row end before the limit, and some do not.
template <class T> struct checked {
  T *memory;
  size_t limit;
  checked(T *memory, size_t length)
      : memory(memory), limit(length % 3 ? length * 64 : length - 2) {}
  T &operator[](long i) const {
    return i >= long(limit) ? throw out_of_range() : memory[i];
  }
};

template <class Container, class T> Container lend(const T *memory, long length) {
  return Container{const_cast<T *>(memory), size_t(std::max(length, 0L))};
}

template <class T, class Body> void for_each_index(T low, T high, Body body) {
  for (T i = low; i < high; ++i)
    body(i);
}

template <class A, class B> auto least(const A &a, const B &b) {
  return std::min<std::common_type_t<A, B>>(a, b);
}

template <class A, class B> auto greatest(const A &a, const B &b) {
  return std::max<std::common_type_t<A, B>>(a, b);
}

template <class T> T complex_real_part(T a, T b, T c, T d) {
  return (std::complex(a, b) * std::complex(c, d)).real();
}

template <class T> T complex_imaginary_part(T a, T b, T c, T d) {
  return (std::complex(a, b) * std::complex(c, d)).imag();
}
