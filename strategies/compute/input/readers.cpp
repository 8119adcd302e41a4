#include "compute/input/readers.hpp"

#include <fmt/format.h>

#include <optional>

#include "compute/input/cell.hpp"
#include "compute/weights/linear_code.hpp"
#include "gray/error.hpp"
#include "gray/spelling.hpp"

namespace gray::compute {
namespace {

void require_width(std::size_t found, std::size_t first) {
  if (found == first) return;
  throw Error(fmt::format("the row is {} wide, and the first row is {}", found, first));
}

Cell read_real_cell(std::string_view text) {
  Cell cell = read_cell(text);
  if (!cell.imaginary.is_zero()) throw Error(quote(text) + " is not a real number");
  return cell;
}

struct SquareRules {
  std::size_t most_rows;
  Cell (*read)(std::string_view text);
  std::string_view advice;  ///< For a matrix that is not square.
  std::function<void(std::string_view)> take_comment{};
};

Numbers read_square(const TextFile& file, const SquareRules& rules) {
  Numbers matrix;
  bool is_complex = false;
  std::size_t n = 0;
  const auto take = [&](const Cells& cells) {
    if (cells.size() > rules.most_rows) {
      throw Error(fmt::format("the row has {} entries, and the limit is {} x {}", cells.size(),
                              rules.most_rows, rules.most_rows));
    }
    matrix.real.emplace_back();
    matrix.imaginary.emplace_back();
    for (const std::string_view text : cells) {
      const Cell cell = rules.read(text);
      matrix.real.back().push_back(cell.real);
      matrix.imaginary.back().push_back(cell.imaginary);
      matrix.integers = matrix.integers && cell.is_integer;
      is_complex = is_complex || !cell.imaginary.is_zero();
    }
    n = matrix.real[0].size();
    require_width(cells.size(), n);
    if (matrix.real.size() > n) {
      throw Error(
          fmt::format("the matrix is not square: this is row {}, and rows have {} entries{}", n + 1,
                      n, rules.advice));
    }
  };
  const std::size_t last_line = for_each_row(file, take, rules.take_comment);
  if (matrix.real.size() < n) {
    throw Error(
        fmt::format("{}, line {}: the matrix is not square: it ends after row {}, and rows "
                    "have {} entries{}",
                    file.name, last_line, matrix.real.size(), n, rules.advice));
  }
  if (!is_complex) matrix.imaginary.clear();
  return matrix;
}

std::size_t read_index(std::string_view text) {
  const Cell cell = read_cell(text);
  if (cell.is_integer && !cell.real.is_negative() && cell.real.size() < max_loop_bits) {
    return static_cast<std::size_t>(cell.real.size());
  }
  throw Error(fmt::format("{} is not the number of a variable, from 0 to {}", quote(text),
                          max_loop_bits - 1));
}

Numbers read_sparse(const TextFile& file,
                    const std::function<void(std::string_view)>& take_comment) {
  Numbers matrix{.real = ExactMatrix(max_loop_bits, std::vector<Exact>(max_loop_bits))};
  std::size_t n = 0;
  const auto take = [&](const Cells& cells) {
    if (cells.size() != 3) {
      throw Error(fmt::format("the line has {} entries, not `i j value`", cells.size()));
    }
    const std::size_t i = read_index(cells[0]);
    const std::size_t j = read_index(cells[1]);
    const Cell cell = read_real_cell(cells[2]);
    matrix.real[i][j] += cell.real;
    matrix.integers = matrix.integers && cell.is_integer;
    n = std::max({n, i + 1, j + 1});
  };
  for_each_row(file, take, take_comment);
  matrix.real.resize(n);
  for (std::vector<Exact>& row : matrix.real) row.resize(n);
  return matrix;
}

// Returns whether the comment is dimod's.
bool check_vartype(std::string_view comment, bool ising) {
  std::string letters;
  for (const unsigned char letter : comment) {
    if (std::isalpha(letter) != 0) letters += static_cast<char>(std::tolower(letter));
  }
  if (!ising && letters.find("vartypespin") != std::string::npos) {
    throw Error("the file says that its variables are spins, so it needs --ising");
  }
  if (ising && letters.find("vartypebinary") != std::string::npos) {
    throw Error("the file says that its variables are 0 or 1, so leave out --ising");
  }
  return letters.starts_with("vartype");
}

// A row is its entries apart, or one run such as 0110.
std::string bits_of(const Cells& cells) {
  std::string bits;
  for (const std::string_view text : cells) {
    const bool is_run = !text.empty() && text.find_first_not_of("01") == std::string_view::npos;
    if (is_run && (text.size() == 1 || cells.size() == 1)) {
      bits += text;
      continue;
    }
    const Cell cell = read_cell(text);
    if (is_run || !cell.is_integer || !(cell.real.is_zero() || cell.real == Exact(1))) {
      throw Error(quote(text) + " is not 0 or 1, nor a whole row of them");
    }
    bits += cell.real.is_zero() ? '0' : '1';
  }
  return bits;
}

}  // namespace

Numbers read_permanent(const TextFile& file) {
  return read_square(file,
                     {max_loop_bits + 1, read_cell, "; leave out any header or index of numbers"});
}

Numbers read_quadratic_form(const TextFile& file, bool sparse, bool ising) {
  const auto take_comment = [&](std::string_view comment) {
    if (check_vartype(comment, ising) && !sparse) {
      file.note(file.name + " is read as a dense matrix; a file from dimod needs --sparse");
    }
  };
  if (sparse) return read_sparse(file, take_comment);
  return read_square(
      file, {max_loop_bits, read_real_cell,
             "; leave out any header or index of numbers, or for `i j value` lines use --sparse",
             take_comment});
}

Numbers read_generator(const TextFile& file, int most_rows) {
  std::optional<LinearCode> code;
  Numbers generator;
  for_each_row(file, [&](const Cells& cells) {
    const std::string bits = bits_of(cells);
    if (bits.size() > max_code_length) {
      throw Error(
          fmt::format("the row has {} entries, and the limit is {}", bits.size(), max_code_length));
    }
    if (!code) code.emplace(static_cast<int>(bits.size()));
    require_width(bits.size(), code->length());
    if (!code->add_row(LinearCode::Word(std::string(bits.rbegin(), bits.rend())))) return;
    if (code->dimension() > most_rows) {
      throw Error(fmt::format("the code has more than {} independent rows", most_rows));
    }
    generator.real.emplace_back();
    for (const char bit : bits) generator.real.back().emplace_back(bit - '0');
  });
  if (code && code->dimension() == 0) generator.real.emplace_back(code->length());
  return generator;
}

}  // namespace gray::compute
