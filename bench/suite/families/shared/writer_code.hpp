// The code that the report shows beside a winning writer. See set_code().
#pragma once

#include <string_view>

namespace gray::suite {

inline constexpr std::string_view writer_code =
    R"(gray::WriterOptions options{.total_bytes = size, .buffer_bytes = {buffer}};
auto out = gray::open_writer("{contestant}", {fd, "output"}, options).writer;
out->append(text);  // as often as you need
out->finish();)";

}  // namespace gray::suite
