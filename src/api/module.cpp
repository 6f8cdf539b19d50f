// The library's `Module`: an image, and its symbols under the user's names.
#include <algorithm>

#include <glyphcc/names.h>

#include "api/build_state.h"
#include "base/policy.h"
#include "binary/fatbin.h"

namespace glyphcc {
namespace {

/// One spelling for those that mean the same name: in NFC, and without the spaces that C++ ignores.
std::string canonical(std::string_view name) {
  const auto mangled = mangle(name);
  const std::string_view text = mangled ? *mangled : name;
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool parts_words =
        !out.empty() && is_word(out.back()) && i + 1 < text.size() && is_word(text[i + 1]);
    if (text[i] != ' ' || parts_words) out += text[i];
  }
  return out;
}

std::vector<const Symbol*> matches(const Product& state, const auto& is_wanted) {
  std::vector<const Symbol*> found;
  for (const auto* list : {&state.expressions, &state.kernels, &state.variables}) {
    for (const Symbol& one : *list) {
      if (is_wanted(one)) found.push_back(&one);
    }
    if (list == &state.expressions && !found.empty()) return {found.front()};
  }
  return found;
}

std::vector<FatbinImage> cuda_images(const Module& module) {
  std::vector<FatbinImage> images;
  for (const Build& build : module.builds()) {
    if (const auto arch = Arch::parse(build.target()); arch && build.ok())
      images.push_back({*arch, build.image()});
  }
  return images;
}

}  // namespace

Result<const Symbol*> find_symbol(const Build& build, std::string_view name) {
  if (!build.ok()) return Error{concat("there is no '", name, "', since the build failed"), build.status()};
  auto found = matches(Internals::state(build), [&](const Symbol& one) { return one.name == name; });
  if (found.empty()) {
    const std::string wanted = canonical(name);
    found =
        matches(Internals::state(build), [&](const Symbol& one) { return canonical(one.name) == wanted; });
  }
  if (found.size() == 1) return found.front();
  if (found.empty()) {
    return Error{concat("the image has no kernel or variable '", name, "'",
                        contains(name, "<") ? concat("; instantiate it with the flag --name=", name) : "")};
  }
  return Error{
      concat("'", name, "' is overloaded; choose among kernels(), or name one with a cast in --name")};
}

const std::string& Build::target() const { return state_->target; }
Status Build::status() const { return state_->status; }
const std::vector<Diagnostic>& Build::diagnostics() const { return state_->diagnostics; }
const Strings& Build::options() const { return state_->options; }
const std::string& Build::log() const { return state_->log; }
const std::string& Build::image() const { return state_->image; }
const std::vector<Symbol>& Build::kernels() const { return state_->kernels; }
const std::vector<Symbol>& Build::variables() const { return state_->variables; }

Result<std::string> Build::symbol(std::string_view name) const {
  const auto found = find_symbol(*this, name);
  if (!found) return found.error();
  return (*found)->symbol;
}

Result<Resources> Build::resources(std::string_view name) const {
  const auto found = find_symbol(*this, name);
  if (!found) return found.error();
  std::vector<MappedSymbol> kernel = {{.symbol = (*found)->symbol}};
  add_resources(kernel, log());
  if (!kernel.front().resources.empty()) return kernel.front().resources.begin()->second;
  return Error{concat("there are no figures for '", name,
                      "'; a kernel has them if it is compiled for sm_NN with the flag --resource-usage")};
}

Status Module::status() const {
  return builds_.empty() ? Status::ok : std::ranges::max(builds_, {}, &Build::status).status();
}

std::vector<Diagnostic> Module::diagnostics() const {
  std::vector<Diagnostic> all;
  for (const Build& build : builds_) extend(all, build.diagnostics());
  if (builds_.size() > 1) drop_repeats(all);
  return all;
}

TargetArchs Module::archs() const {
  std::vector<Arch> archs;
  for (const FatbinImage& image : cuda_images(*this)) archs.push_back(image.arch);
  return TargetArchs(std::move(archs));
}

Result<std::string> Module::fatbin() const {
  const std::vector<FatbinImage> images = cuda_images(*this);
  if (images.empty()) return Error{"the module has no CUDA image to put in a fatbin"};
  return make_fatbin(images);
}

}  // namespace glyphcc
