// ufkit-generate TABLE [FOLDER]: checks a table and, given a folder, writes the code for it there.
#include <fstream>
#include <iostream>
#include <iterator>

#include "sdk/generator/emit.hpp"
#include "sdk/generator/references.hpp"

namespace {

/// An edit that changes no code, such as to a doc string, then recompiles nothing.
void write_if_changed(const std::filesystem::path& path, const std::string& text) {
  std::ifstream old(path, std::ios::binary);
  if (std::string(std::istreambuf_iterator<char>(old), {}) == text) return;
  std::ofstream file(path, std::ios::binary);
  if (!(file << text).flush()) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) {
    std::cerr << "usage: ufkit-generate TABLE [FOLDER]\n";
    return 2;
  }
  try {
    const ufkit::detail::Table table = ufkit::detail::read_table(argv[1]);
    if (argc == 2) return 0;
    const std::filesystem::path folder = std::filesystem::absolute(argv[2]);
    const auto code = ufkit::generator::emit(table, argv[1], {}, folder);
    std::filesystem::create_directories(folder);
    for (const auto& [name, text] : code.files()) write_if_changed(folder / name, text);
    write_if_changed(folder / "check.cpp", ufkit::generator::emit_references(table));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
