// The saved form of a module, which docs/formats.md describes. It is promised for good: a change needs a
// new `format_version`, and the old ones must still load. So every field is listed here by hand.
#include <llvm/Support/Endian.h>

#include "api/build_state.h"
#include "base/hash.h"
#include "base/wire.h"

namespace glyphcc {
namespace {

constexpr std::string_view magic = "GLYPHMOD";
constexpr uint64_t format_version = 1;

/// Hands the fields of a record to a `Writer` or a `Reader`, in their stored order.
template <class Record>
void fields(Record& record, auto& io) {
  using Plain = std::remove_const_t<Record>;
  const auto all = [&](auto&... each) { (io(each), ...); };
  if constexpr (std::is_same_v<Plain, Product>) {
    all(record.target, record.status, record.diagnostics, record.options, record.log, record.image,
        record.kernels, record.variables, record.expressions, record.ascii_names);
  } else if constexpr (std::is_same_v<Plain, Symbol>) {
    all(record.name, record.symbol);
  } else if constexpr (std::is_same_v<Plain, Diagnostic>) {
    all(record.severity, record.name, record.message, record.place, record.fixes, record.fix_is_certain,
        record.notes, record.included_from);
  } else if constexpr (std::is_same_v<Plain, FixIt>) {
    all(record.place, record.replacement);
  } else if constexpr (std::is_same_v<Plain, Note>) {
    all(record.place, record.message);
  } else {
    all(record.file, record.line, record.column, record.end_column, record.utf16_column,
        record.utf16_end_column, record.physical_file, record.physical_line, record.excerpt,
        record.excerpt_column, record.excerpt_continues);
  }
}

struct Writer {
  std::string bytes;

  template <class T>
  void operator()(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      bytes.resize(bytes.size() + 8);
      llvm::support::endian::write64le(&bytes[bytes.size() - 8], static_cast<uint64_t>(value));
    } else {
      fields(value, *this);
    }
  }
  void operator()(const std::string& text) {
    (*this)(text.size());
    bytes += text;
  }
  template <class T>
  void operator()(const std::vector<T>& items) {
    (*this)(items.size());
    for (const T& item : items) (*this)(item);
  }
};

struct Reader : wire::Cursor {
  uint64_t number(uint64_t most = UINT64_MAX) {
    const std::string_view taken = take(8);
    const uint64_t value = intact ? llvm::support::endian::read64le(taken.begin()) : 0;
    intact = intact && value <= most;
    return intact ? value : 0;
  }

  void operator()(bool& value) { value = number(1) != 0; }
  void operator()(uint32_t& value) { value = number(UINT32_MAX); }
  void operator()(Status& value) { value = static_cast<Status>(number(3)); }
  void operator()(Severity& value) { value = static_cast<Severity>(number(3)); }
  void operator()(std::string& text) { text = take(number()); }
  void operator()(auto& record) { fields(record, *this); }
  template <class T>
  void operator()(std::vector<T>& items) {
    for (uint64_t count = number(); intact && count > 0; --count) (*this)(items.emplace_back());
  }
};

}  // namespace

std::string Module::save() const {
  Writer writer{std::string(magic)};
  writer(format_version);
  writer(builds_.size());
  for (const Build& build : builds_) writer(static_cast<const Product&>(Internals::state(build)));
  writer.bytes += digest(writer.bytes);
  return std::move(writer.bytes);
}

Result<Module> Module::load(std::string_view bytes) {
  Reader reader{{bytes}};
  if (reader.take(magic.size()) != magic) return Error{"this is not a module that glyphcc has saved"};
  const uint64_t version = reader.number();
  if (version > format_version) {
    return Error{concat("the module was saved in format ", version, ", and glyphcc " GLYPHCC_VERSION,
                        " reads only up to ", format_version, "; build it again, or use a newer glyphcc")};
  }
  const Error damaged{"the saved module is truncated or damaged; build it again"};
  if (version == 0 || reader.rest.size() < digest_size ||
      !bytes.ends_with(digest(bytes.substr(0, bytes.size() - digest_size)))) {
    return damaged;
  }
  reader.rest.remove_suffix(digest_size);
  std::vector<Product> states;
  reader(states);
  if (!reader.intact || !reader.rest.empty()) return damaged;
  Module module;
  for (Product& state : states) module.builds_.push_back(make_build(std::move(state)));
  return module;
}

}  // namespace glyphcc
