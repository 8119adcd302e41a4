// `-o FILE`: the new content takes the file's place only once it is complete.
#pragma once

#include <filesystem>
#include <string>

#include "gray/file.hpp"

namespace gray {

/// A regular file is written beside its target and renamed over it by commit(), keeping its mode
/// and any symbolic link to it. A device, a FIFO or /dev/stdout is written as it is, and so is a
/// file that no rename could replace: that one is overwritten from its start, and cut short by
/// commit().
class OutputFile {
 public:
  /// `bytes`, if known, is checked against the free space.
  explicit OutputFile(std::string path, std::uint64_t bytes = 0);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  Destination destination() const { return {file_.fd(), path_}; }
  /// What the user should know before anything is written, if anything: which promise is not kept.
  const std::string& note() const { return note_; }
  void commit();

 private:
  void open_regular(const std::filesystem::path& target, bool exists);
  void open_replacement();
  void discard();

  std::string path_;
  std::filesystem::path target_;     // empty when writing in place
  std::filesystem::path temporary_;  // the replacement's name, while it has one
  bool overwrites_ = false;
  std::string note_;
  File file_;
};

/// Removes an unfinished OutputFile, for a process that is about to end. Safe in a signal handler.
void discard_unfinished_output();

/// Makes SIGINT, SIGTERM and SIGHUP remove an unfinished OutputFile. That matters only on file
/// systems without O_TMPFILE: elsewhere the replacement has no name, and even SIGKILL leaves none.
void discard_output_on_signals();

}  // namespace gray
