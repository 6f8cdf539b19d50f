// The protocol's progress reports, for slow compiles.
#include "tools/lsp/progress.h"

#include <utility>

#include "os/paths.h"
#include "text/unicode.h"

namespace glyphcc::lsp {

void Progress::begin(const Document& document) {
  const std::scoped_lock lock(mutex_);
  token_ = concat("glyphcc/compile/", ++count_);
  file_ = printable(file_name(document.path));
  send_(Object{
      {"id", token_}, {"method", "window/workDoneProgress/create"}, {"params", Object{{"token", token_}}}});
}

void Progress::take_response(const Json& response) {
  const std::scoped_lock lock(mutex_);
  if (token_.empty() || has_begun_ || string_of(member(response, {"id"})) != token_ ||
      member(response, {"error"}) != Json(nullptr))
    return;
  has_begun_ = true;
  report(Object{{"kind", "begin"}, {"title", "Compiling"}, {"message", file_}});
}

void Progress::end() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(has_begun_, false)) report(Object{{"kind", "end"}});
  token_.clear();
}

void Progress::report(Object value) {
  send_(Object{{"method", "$/progress"}, {"params", Object{{"token", token_}, {"value", std::move(value)}}}});
}

}  // namespace glyphcc::lsp
