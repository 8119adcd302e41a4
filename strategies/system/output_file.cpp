#include "gray/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <random>
#include <tuple>

#include "gray/error.hpp"

namespace gray {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> unfinished_path = nullptr;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

bool names_a_descriptor(const fs::path& path) {
  std::error_code missing;
  return fs::equivalent(folder_of(path), "/proc/self/fd", missing);
}

// Follows links one by one: a dangling one still says where the file belongs, and the link behind
// /dev/stdout must not be followed, since the shell may be appending to that file.
fs::path follow_links(fs::path path) {
  std::error_code missing;
  for (int hops = 0; fs::is_symlink(path, missing) && !names_a_descriptor(path); ++hops) {
    if (hops == 40) throw_errno("cannot open", path.native(), ELOOP);
    path = folder_of(path) / fs::read_symlink(path);
  }
  return path;
}

fs::path unused_name_beside(const fs::path& target) {
  return folder_of(target) / fmt::format(".gray-{}-{:08x}", getpid(), std::random_device()());
}

}  // namespace

OutputFile::OutputFile(std::string path, std::uint64_t bytes) : path_(std::move(path)) {
  if (path_.empty()) throw Error("the name of the output file is empty");
  const fs::path target = follow_links(path_);
  struct stat old {};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) throw_errno("cannot open", path_);

  if (exists && names_a_descriptor(target)) {
    file_ = File(dup(std::stoi(target.filename())));
  } else if (exists && !S_ISREG(old.st_mode)) {
    file_ = File(path_, O_WRONLY);
  } else {
    if (exists && access(target.c_str(), W_OK) != 0) throw_errno("cannot write to", path_);
    target_ = target;
    open_replacement();
    if (exists) {
      std::ignore = fchown(file_.fd(), old.st_uid, old.st_gid);  // as far as this user may
      fchmod(file_.fd(), old.st_mode & 0777);
    }
  }
  try {
    if (destination().kind == Destination::Kind::file) require_free_space(file_.fd(), path_, bytes);
  } catch (...) {
    discard();
    throw;
  }
}

OutputFile::~OutputFile() { discard(); }

void OutputFile::open_replacement() {
  file_ = File(open(folder_of(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
  if (file_.fd() >= 0 && access(descriptor_path(file_.fd()).c_str(), F_OK) == 0) return;
  const fs::path name = unused_name_beside(target_);
  const int fd = open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  if (fd < 0) throw_errno("cannot create", path_);
  file_ = File(fd);
  temporary_ = name;
  unfinished_path = temporary_.c_str();
}

void OutputFile::commit() {
  if (!target_.empty() && temporary_.empty()) {
    temporary_ = unused_name_beside(target_);
    unfinished_path = temporary_.c_str();
    const std::string nameless = descriptor_path(file_.fd());
    if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      throw_errno("cannot create", path_);
    }
  }
  file_.close(path_);
  if (!target_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) {
    throw_errno("cannot replace", path_);
  }
  discard();
}

void OutputFile::discard() {
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  unfinished_path = nullptr;
  temporary_.clear();
}

void discard_output_on_signals() {
  const auto discard_and_die = [](int number) {
    if (const char* path = unfinished_path) unlink(path);
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that the parent ignores, as nohup does, stays ignored.
    if (std::signal(number, discard_and_die) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

}  // namespace gray
