// Finds kernels, `__constant__` arrays and `extern "C"` blocks among a file's tokens, without parsing it.
#include "source/kernels.h"

#include <algorithm>
#include <cassert>
#include <optional>

#include "source/normalize.h"

namespace glyphcc {
namespace {

constexpr std::string_view device_keywords = "__global__ __device__ __constant__ __managed__ __kernel";

bool names_c_linkage(const Code& code, size_t at) {
  return code.word(at) == "extern" && code.word(at + 1) == "\"C\"";
}

/// Reads the declaration that has its `__global__` at `at`, and leaves `at` at its `{` or `;`.
std::optional<KernelDeclaration> read_kernel(const Code& code, size_t& at) {
  assert(code.word(at) == "__global__");
  std::optional<KernelDeclaration> kernel;
  while (at < code.size() && !is_listed(code.word(at), "{ ; }")) {
    const std::string_view word = code.word(at);
    const size_t open = code.word(at + 1) == "<" ? code.after_brackets(at + 1, "<", ">") : at + 1;
    if (code.word(open) != "(") {
      at = open;
      continue;
    }
    // An attribute or a macro with arguments may come before the name, and only an attribute after it.
    const bool is_attribute = (word.starts_with("__") && word.ends_with("__")) ||
                              is_listed(word, "noexcept requires throw decltype");
    if (is_name(word) && !is_attribute) kernel = {code.range(at)};
    at = code.after_brackets(open, "(", ")");
  }
  if (kernel) kernel->has_body = code.word(at) == "{";
  return kernel;
}

/// Follows the namespaces, token by token.
class Scope {
 public:
  void take(std::string_view word) {
    if (word == "{") {
      outer_sizes_.push_back(text_.size());
      text_ += opening_.value_or("");
    } else if (word == "}" && !outer_sizes_.empty()) {
      text_.resize(outer_sizes_.back());
      outer_sizes_.pop_back();
    } else if (opening_ && is_name(word)) {
      *opening_ += concat(word, "::");
    }
    if (word == "namespace") opening_.emplace();
    if (word == "{" || word == ";") opening_.reset();
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::vector<size_t> outer_sizes_;
  std::optional<std::string> opening_;  ///< The names since a `namespace` whose brace is yet to come.
};

}  // namespace

std::vector<KernelDeclaration> find_constant_arrays(const Code& code) {
  std::vector<KernelDeclaration> arrays;
  Scope scope;
  bool is_constant = false;
  for (size_t at = 0; at < code.size(); ++at) {
    scope.take(code.word(at));
    is_constant = code.word(at) == "__constant__" || (is_constant && !is_listed(code.word(at), "; ="));
    if (is_constant && is_name(code.word(at)) && code.word(at + 1) == "[")
      arrays.push_back({code.range(at), scope.text()});
  }
  return arrays;
}

std::vector<SourceRange> c_linkage_blocks(const Code& code) {
  std::vector<SourceRange> blocks;
  for (size_t at = 0; at < code.size(); ++at) {
    if (!names_c_linkage(code, at) || code.word(at + 2) != "{") continue;
    const size_t last = code.after_brackets(at + 2, "{", "}") - 1;
    blocks.push_back({code.range(at).begin, code.range(last).end});
    at = last;
  }
  return blocks;
}

std::vector<KernelDeclaration> find_kernels(const Code& code) {
  const std::vector<SourceRange> blocks = c_linkage_blocks(code);
  std::vector<KernelDeclaration> kernels;
  Scope scope;
  bool is_template = false;
  bool has_c_linkage = false;
  for (size_t at = 0; at < code.size(); ++at) {
    is_template |= code.word(at) == "template";
    has_c_linkage |= names_c_linkage(code, at);
    if (auto kernel = code.word(at) == "__global__" ? read_kernel(code, at) : std::nullopt) {
      const auto after = std::ranges::upper_bound(blocks, kernel->name.begin, {}, &SourceRange::begin);
      kernel->scope = scope.text();
      kernel->is_template = is_template;
      kernel->has_c_linkage =
          has_c_linkage || (after != blocks.begin() && after[-1].contains(kernel->name.begin));
      kernels.push_back(*kernel);
    }
    scope.take(code.word(at));
    if (is_listed(code.word(at), "{ ; }")) is_template = has_c_linkage = false;
  }
  return kernels;
}

bool is_device_keyword(std::string_view word) { return is_listed(word, device_keywords); }

bool has_device_code(const std::string& text) {
  const auto is_in_text = [&](std::string_view keyword) { return contains(text, keyword); };
  if (std::ranges::none_of(split(device_keywords, ' '), is_in_text)) return false;
  bool has_it = false;
  for_each_name(text, [&](std::string_view word, SourceRange /*range*/) {
    has_it = has_it || is_device_keyword(word);
  });
  return has_it;
}

}  // namespace glyphcc
