// Reads messages and answers each before the next, so there is never a request left to cancel.
// Whatever takes time is the scheduler's.
#include "tools/lsp/server.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "base/hash.h"
#include "os/paths.h"
#include "text/json.h"
#include "text/unicode.h"
#include "tools/lsp/client_watch.h"
#include "tools/lsp/progress.h"
#include "tools/lsp/protocol.h"
#include "tools/lsp/scheduler.h"
#include "tools/lsp/transport.h"

namespace glyphcc::lsp {
namespace {

enum class Fault {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  not_initialized = -32002,
};

Strings folder_paths(const Json& folders) {
  Strings paths;
  for (const Json& folder : array_of(folders)) {
    if (auto path = path_of_uri(string_of(member(folder, {"uri"})))) paths.push_back(std::move(*path));
  }
  return paths;
}

std::string uri_of(const Json& params) { return string_of(member(params, {"textDocument", "uri"})); }

Error not_open(const Json& params) { return {concat("'", uri_of(params), "' is not open")}; }

class Server {
 public:
  Server(const Arguments& command_line, std::FILE* output) : command_line_(command_line), outbox_(output) {}

  int run(std::FILE* input) {
    if (const auto process = to_number(command_line_.last(Option::client_process).value_or("")))
      watch(*process);
    while (const auto body = read_message(input)) {
      const std::scoped_lock lock(mutex_);
      const auto message = *body ? read_json(**body) : body->error();
      if (!message) {
        refuse(nullptr, Fault::parse_error, message.error().message);
      } else if (string_of(member(*message, {"method"})) == "exit") {
        break;
      } else {
        handle(*message);
      }
    }
    return shut_down_ ? 0 : 1;
  }

 private:
  using Handler = Result<Json> (Server::*)(const Json& params);

  static Handler find_handler(std::string_view method, bool is_request) {
    using Route = std::pair<std::string_view, Handler>;
    static constexpr Route requests[] = {
        {"initialize", &Server::initialize},
        {"shutdown", &Server::shutdown},
        {"textDocument/codeAction", &Server::code_actions},
        {"textDocument/completion", &Server::completion},
        {"textDocument/hover", &Server::hover},
        {"workspace/executeCommand", &Server::execute_command},
    };
    static constexpr Route notifications[] = {
        {"textDocument/didOpen", &Server::did_open},
        {"textDocument/didChange", &Server::did_change},
        {"textDocument/didSave", &Server::did_save},
        {"textDocument/didClose", &Server::did_close},
        {"workspace/didChangeConfiguration", &Server::reload},
        {"workspace/didChangeWatchedFiles", &Server::reload},
        {"workspace/didChangeWorkspaceFolders", &Server::did_change_folders},
    };
    const auto routes = is_request ? std::span<const Route>(requests) : std::span<const Route>(notifications);
    const auto route = std::ranges::find(routes, method, &Route::first);
    return route == routes.end() ? nullptr : route->second;
  }

  /// The input stays open if another process has inherited it, so the client's end is not always seen there.
  void watch(uint32_t process) {
    if (client_watch_) return;
    client_watch_.emplace(process, [this] {
      const std::scoped_lock lock(mutex_);
      scheduler_.reset();
      std::_Exit(shut_down_ ? 0 : 1);
    });
  }

  void handle(const Json& message) {
    const Json& id = member(message, {"id"});
    const bool is_request = id != Json(nullptr);
    const std::string method = string_of(member(message, {"method"}));
    if (is_request && !id.getAsString() && !id.getAsNumber())
      return refuse(nullptr, Fault::invalid_request, "an id is a number or a string");
    if (method.empty()) {
      const Object* fields = message.getAsObject();
      if (!fields || !(fields->get("result") || fields->get("error")))
        refuse(id, Fault::invalid_request, "a message is an object with a method");
      return progress_.take_response(message);
    }
    const Handler handler = find_handler(method, is_request);
    const Json& params = member(message, {"params"});
    if (!is_request) {
      const auto done = handler && scheduler_ ? (this->*handler)(params) : Json(nullptr);
      if (!done) tell("window/logMessage", concat(method, " was ignored: ", done.error().message));
      return;
    }
    if (shut_down_) return refuse(id, Fault::invalid_request, "the server has been shut down");
    if (method == "initialize" && scheduler_)
      return refuse(id, Fault::invalid_request, "initialize came twice");
    if (method != "initialize" && !scheduler_)
      return refuse(id, Fault::not_initialized, "initialize must come first");
    if (!handler) return refuse(id, Fault::method_not_found, concat("glyphcc does not answer ", method));
    auto result = (this->*handler)(params);
    if (!result) return refuse(id, Fault::invalid_params, result.error().message);
    send(Object{{"id", id}, {"result", std::move(*result)}});
  }

  void send(Object message) {
    message["jsonrpc"] = "2.0";
    outbox_.send(to_text(std::move(message)));
  }

  void refuse(const Json& id, Fault fault, std::string_view why) {
    send(Object{{"id", id},
                {"error", Object{{"code", static_cast<int>(fault)}, {"message", printable(why)}}}});
  }

  void tell(const char* method, std::string_view text) {
    constexpr int warning = 2;
    send(Object{{"method", method},
                {"params", Object{{"type", warning}, {"message", "glyphcc: " + printable(text)}}}});
  }

  void publish(const Document& document, const std::vector<Diagnostic>& diagnostics) {
    Array list;
    for (const Diagnostic& diagnostic : diagnostics)
      list.push_back(protocol_.diagnostic(document, diagnostic));
    send(Object{
        {"method", "textDocument/publishDiagnostics"},
        {"params",
         Object{{"uri", document.uri}, {"version", document.version}, {"diagnostics", std::move(list)}}}});
  }

  Result<Json> initialize(const Json& params) {
    protocol_ = Protocol::negotiate(member(params, {"capabilities"}));
    if (const int64_t process = member(params, {"processId"}).getAsInteger().value_or(0);
        process > 0 && process <= INT32_MAX)
      watch(process);
    Strings roots = folder_paths(member(params, {"workspaceFolders"}));
    if (auto root = path_of_uri(string_of(member(params, {"rootUri"}))); root && roots.empty())
      roots.push_back(std::move(*root));
    Scheduler::Listener listener{
        [this](const Document& document, const auto& diagnostics) { publish(document, diagnostics); },
        [this](const std::string& problem) {
          tell("window/showMessage", problem + ". Until then, only the Unicode checks run.");
        },
        [this](const Document* document) {
          if (protocol_.progress) document ? progress_.begin(*document) : progress_.end();
        }};
    scheduler_.emplace(command_line_, std::move(roots), std::move(listener));
    return protocol_.capabilities();
  }

  Result<Json> shutdown(const Json& /*params*/) {
    scheduler_.reset();
    shut_down_ = true;
    return Json(nullptr);
  }

  Result<Json> did_open(const Json& params) {
    const Json& item = member(params, {"textDocument"});
    const std::string uri = uri_of(params);
    if (uri.empty() || !member(item, {"text"}).getAsString()) return Error{"it needs a uri and a text"};
    auto path = path_of_uri(uri);
    if (!path) {  // It gets the flags of a file in the editor's folder.
      const Strings roots = scheduler_->workspace().roots;
      path = absolute_path(
          join_path(roots.empty() ? "" : roots.front(), "untitled-" + digest(uri).substr(0, 8)));
    }
    scheduler_->update(std::make_shared<Document>(Document{
        uri, std::move(*path), string_of(member(item, {"languageId"})),
        member(item, {"version"}).getAsInteger().value_or(0), Text(string_of(member(item, {"text"})))}));
    return Json(nullptr);
  }

  Result<Json> did_change(const Json& params) {
    const DocumentPtr before = scheduler_->find(uri_of(params));
    if (!before) return not_open(params);
    auto document = std::make_shared<Document>(*before);
    document->version = member(params, {"textDocument", "version"}).getAsInteger().value_or(before->version);
    for (const Json& change : array_of(member(params, {"contentChanges"}))) {
      std::string bytes = document->text.bytes();
      const Json& given = member(change, {"range"});
      const auto range = given == Json(nullptr) ? SourceRange{{}, end_of(bytes)}
                                                : protocol_.read_range(document->text, given);
      const auto text = member(change, {"text"}).getAsString();
      if (!range || !text)
        return Error{"a change needs a text, and a range whose start is not after its end"};
      bytes.replace(range->begin.value(), range->size(), std::string_view(*text));
      document->text = Text(std::move(bytes));
    }
    scheduler_->update(std::move(document));
    return Json(nullptr);
  }

  Result<Json> did_save(const Json& params) {
    scheduler_->saved(uri_of(params));
    return Json(nullptr);
  }

  Result<Json> did_close(const Json& params) {
    scheduler_->close(uri_of(params));
    return Json(nullptr);
  }

  Result<Json> reload(const Json& /*params*/) {
    scheduler_->reload();
    return Json(nullptr);
  }

  Result<Json> did_change_folders(const Json& params) {
    scheduler_->change_roots(folder_paths(member(params, {"event", "added"})),
                             folder_paths(member(params, {"event", "removed"})));
    return Json(nullptr);
  }

  struct Cursor {
    DocumentPtr document;
    SourceOffset offset;
  };

  Result<Cursor> cursor(const Json& params) {
    DocumentPtr document = scheduler_->find(uri_of(params));
    if (!document) return not_open(params);
    const auto offset = protocol_.read_offset(document->text, member(params, {"position"}));
    if (!offset) return Error{"a position needs a line and a character, neither below 0"};
    return Cursor{std::move(document), *offset};
  }

  Result<Json> hover(const Json& params) {
    const auto at = cursor(params);
    if (!at) return at.error();
    const Document& document = *at->document;
    if (is_python(document)) return Json(nullptr);  // That is for Python's own server.
    const auto found =
        lsp::hover(document.text.bytes(), at->offset, scheduler_->symbols(document.uri), protocol_.markdown);
    return found ? protocol_.hover(document, *found) : Json(nullptr);
  }

  Result<Json> completion(const Json& params) {
    const auto at = cursor(params);
    if (!at) return at.error();
    if (is_python(*at->document)) return Json(nullptr);
    const bool asked = member(params, {"context", "triggerKind"}).getAsInteger().value_or(1) == 1;
    return protocol_.completions(*at->document, complete(at->document->text.bytes(), at->offset, asked));
  }

  Result<Json> code_actions(const Json& params) {
    const DocumentPtr document = scheduler_->find(uri_of(params));
    if (!document) return not_open(params);
    const auto range = protocol_.read_range(document->text, member(params, {"range"}));
    if (!range) return Error{"a range needs a start that is not after its end"};
    if (!protocol_.action_literals && !protocol_.applies_edits) return Json(Array());
    const Array& only = array_of(member(params, {"context", "only"}));
    const auto wanted = [&](std::string_view kind) {
      return only.empty() || std::ranges::any_of(only, [&](const Json& prefix) {
               return concat(kind, '.').starts_with(string_of(prefix) + '.');
             });
    };
    // Some editors send only the cursor, with the diagnostics of its whole line. Neovim 0.7 gives those
    // back with columns in bytes, so they are known by their line and message.
    const auto is_meant = [&](const Diagnostic& diagnostic) {
      const SourceRange place = document->text.range(diagnostic.place);
      const auto is_there = [&](const Json& given) {
        return member(given, {"range", "start", "line"}).getAsInteger() ==
                   int64_t{diagnostic.place.physical_line} - 1 &&
               diagnostic.message.starts_with(
                   string_of(member(given, {"message"})).substr(0, diagnostic.message.size()));
      };
      return (place.begin <= range->end && range->begin <= place.end) ||
             std::ranges::any_of(array_of(member(params, {"context", "diagnostics"})), is_there);
    };

    Array actions;
    size_t certain = 0;
    bool certain_here = false;
    for (const Diagnostic& diagnostic :
         wanted(quick_fix_kind) ? scheduler_->diagnostics(document->uri) : std::vector<Diagnostic>()) {
      certain += diagnostic.fix_is_certain ? 1 : 0;
      if (diagnostic.fixes.empty() || !is_meant(diagnostic)) continue;
      certain_here |= diagnostic.fix_is_certain;
      actions.push_back(protocol_.quick_fix(*document, diagnostic));
    }
    const bool as_source_action = wanted(fix_all_kind) && (!only.empty() || certain > 0);
    if (as_source_action || (certain_here && certain > 1)) {
      const Text fixed(fixed_text(scheduler_->workspace(), *document));
      if (fixed.bytes() != document->text.bytes())
        actions.push_back(
            protocol_.fix_all(*document, fixed, as_source_action ? fix_all_kind : quick_fix_kind));
    }
    return Json(std::move(actions));
  }

  Result<Json> execute_command(const Json& params) {
    const Array& arguments = array_of(member(params, {"arguments"}));
    if (string_of(member(params, {"command"})) != edit_command || arguments.size() != 1)
      return Error{concat("the only command is ", edit_command, ", which takes one edit")};
    if (!protocol_.applies_edits) return Error{"the editor has not declared workspace.applyEdit"};
    send(Object{{"id", concat("glyphcc/edit/", ++edits_)},
                {"method", "workspace/applyEdit"},
                {"params", Object{{"edit", arguments.front()}}}});
    return Json(nullptr);
  }

  const Arguments& command_line_;
  Outbox outbox_;
  Protocol protocol_;
  Progress progress_{[this](Object message) { send(std::move(message)); }};
  uint64_t edits_ = 0;
  std::optional<Scheduler> scheduler_;  ///< From `initialize` to `shutdown`. Its threads use the above.
  bool shut_down_ = false;
  std::mutex mutex_;  ///< Held while a message is handled.
  std::optional<ClientWatch> client_watch_;
};

}  // namespace

int serve(const Arguments& command_line, std::FILE* input, std::FILE* output) {
  return Server(command_line, output).run(input);
}

}  // namespace glyphcc::lsp
