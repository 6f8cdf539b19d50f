// Links or loads images for one target.
#include "pipeline/link.h"

#include <algorithm>

#include "base/policy.h"
#include "compilers/toolkit.h"
#include "explain/advice/cures.h"
#include "text/guessed_names.h"

namespace glyphcc {
namespace {

const Linker& linker_for(const Target& target) {
  return target.kind == Target::Kind::opencl_device ? opencl_linker : nvjitlink_linker;
}

/// The first symbol that `text` quotes.
std::string_view quoted_symbol(std::string_view text) {
  const auto parts = split(text, '\'');
  return parts.size() > 2 ? parts[1] : "";
}

/// The input that the entry names, or else the first that has the symbol which it quotes.
const NamedText* input_at_fault(const LogEntry& entry, const std::vector<NamedText>& inputs) {
  auto found = std::ranges::find_if(inputs, [&](const NamedText& input) {
    return entry.file == input.name || entry.text.ends_with(concat(" in '", input.name, "'"));
  });
  if (const std::string_view symbol = quoted_symbol(entry.text); found == inputs.end() && !symbol.empty())
    found =
        std::ranges::find_if(inputs, [&](const NamedText& input) { return contains(input.text, symbol); });
  return found != inputs.end() ? &*found : inputs.size() == 1 ? inputs.data() : nullptr;
}

/// Only PTX has lines.
Place place_in(const NamedText& input, const LogEntry& entry) {
  if (!is_ascii(input.text) || input.text.find('\0') != std::string::npos)
    return {.file = input.name, .physical_file = input.name};
  const SourceLines lines(input.text);
  if (entry.file == input.name && entry.line - 1 < lines.count())
    return lines.place(input.name, {lines.start(entry.line), lines.end(entry.line)});
  const std::string_view symbol = quoted_symbol(entry.text);
  const size_t at = input.text.find(symbol);
  const SourceOffset begin(at == std::string::npos ? 0 : at);
  return lines.place(input.name, {begin, begin + (at == std::string::npos ? 0 : symbol.size())});
}

std::string cure_of(const LogEntry& entry, const NamedText* input, const LinkJob& job) {
  const auto toolkit = contains(entry.text, "Unsupported .version") ? find_toolkit(job.flags.nvrtc) : Error{};
  if (input && toolkit)
    return advice_on_newer_ptx(input->text,
                               concat("the linker of CUDA ", toolkit->major, '.', toolkit->minor));
  return std::string(cure_for_link_error(entry.text));
}

std::vector<Diagnostic> diagnose_link(const Linker& linker, const Reply& reply, const LinkJob& job) {
  const std::vector<LogEntry> entries = linker.read_log(reply.log);
  const bool explained = std::ranges::count(entries, Severity::error, &LogEntry::severity) != 0;
  std::vector<Diagnostic> diagnostics;
  for (const LogEntry& entry : entries) {
    const bool is_cause = !entry.known && !explained && !reply.accepted;
    Diagnostic& diagnostic =
        diagnostics.emplace_back(Diagnostic{is_cause ? Severity::error : entry.severity, entry.code,
                                            demangle_except(entry.text, job.ascii_names)});
    if (diagnostic.severity == Severity::remark) continue;
    const NamedText* input = input_at_fault(entry, job.inputs);
    if (input) diagnostic.place = place_in(*input, entry);
    if (std::string cure = cure_of(entry, input, job); !cure.empty())
      diagnostic.notes.push_back({{}, std::move(cure)});
    if (input || diagnostic.severity != Severity::error) continue;
    Strings names;
    for (const NamedText& one : job.inputs) names.push_back(one.name);
    diagnostic.notes.push_back({{}, "in one of " + join(names, ", ")});
  }
  apply_warning_flags(job.flags.warnings, diagnostics);
  return diagnostics;
}

/// `product` with the image and the symbols of `reply`, whose lowered names are those of `expressions`.
Product completed(Product product, Result<Reply> reply, const Strings& expressions) {
  const auto symbols = reply ? symbols_of(*reply) : reply.error();
  if (!symbols) {
    product.fail(symbols.error());
    return product;
  }
  const std::string all = join(symbols->kernels, " ") + ' ' + join(symbols->variables, " ");
  product.add(map_symbols(*reply, expressions, guess_names(all, product.ascii_names)));
  product.target = reply->target.name;
  product.image = std::move(reply->image);
  return product;
}

}  // namespace

Product run_link(const LinkJob& job, Executor& executor) {
  const Linker& linker = linker_for(job.target);
  Product product{.target = job.target.name, .ascii_names = job.ascii_names};
  const auto request = linker.make_request(job.inputs, job.target, job.flags, job.ascii_names);
  if (request) std::tie(product.target, product.options) = std::tie(request->target.name, request->options);
  auto reply = request ? executor.run(*linker.step, *request, job.flags.limits) : request.error();
  if (!reply) return completed(std::move(product), reply, {});

  product.log = reply->log;
  product.diagnostics = diagnose_link(linker, *reply, job);
  if (has_errors(product.diagnostics)) {
    product.status = Status::source_error;
    return product;
  }
  Strings expressions;
  for (const Symbol& expression : job.expressions) {
    expressions.push_back(expression.name);
    reply->lowered_names.push_back(expression.symbol);
  }
  if (!reply->accepted) {
    reply = Error{"the linker failed, and reported no error", Status::source_error};
  } else if (job.spelling == SymbolSpelling::original) {
    reply = with_original_symbols(
        std::move(*reply), [&](std::string_view name) { return demangle_except(name, job.ascii_names); });
  }
  return completed(std::move(product), std::move(reply), expressions);
}

Product adopt_binary(const std::string& bytes, const Target& target, const Limits& limits,
                     Executor& executor) {
  auto reply = linker_for(target).load(bytes, target, limits, executor);
  Product product{.target = target.name, .log = reply ? reply->log : ""};
  return completed(std::move(product), std::move(reply), {});
}

}  // namespace glyphcc
