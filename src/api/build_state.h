// What a public `Build` holds: the pipeline's `Product`.
#pragma once

#include <glyphcc/module.h>

#include "api/internals.h"
#include "pipeline/product.h"

namespace glyphcc {

struct Build::State : Product {};

inline Build make_build(Product product) { return Internals::make<Build>({std::move(product)}); }

/// `Build::symbol`, as a pointer into the build.
Result<const Symbol*> find_symbol(const Build& build, std::string_view name);

}  // namespace glyphcc
