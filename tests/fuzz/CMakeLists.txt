# Every build compiles the fuzzers, so that they cannot rot. Only the `fuzz` preset links them.
add_library(glyphcc_fuzz_targets STATIC targets.cpp)
target_include_directories(glyphcc_fuzz_targets PUBLIC ..)
target_link_libraries(glyphcc_fuzz_targets PUBLIC glyphcc_tools)
target_link_libraries(fuzz_tests PRIVATE glyphcc_fuzz_targets)

add_custom_target(fuzzers)
function(glyphcc_fuzzer name source)
  if(GLYPHCC_FUZZ)
    add_executable(${name}_fuzzer ${source})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT ${source})
  endif()
  target_compile_definitions(${name}_fuzzer PRIVATE GLYPHCC_FUZZ_TARGET=fuzz_${name})
  target_link_libraries(${name}_fuzzer PRIVATE glyphcc_fuzz_targets)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

foreach(name normalizer log expectations settings)
  glyphcc_fuzzer(${name} text_fuzzer.cpp)
endforeach()
glyphcc_fuzzer(binary binary_fuzzer.cpp)

# Only the parsers are instrumented. What drives Clang is slow to compile so, and is never called.
set(parsers "")
foreach(pattern text/* source/normalize source/token* source/literals source/directives explain/* options/settings
                options/patterns binary/* tools/verify/condition tools/verify/pattern tools/verify/expectations
                tools/verify/match tools/verify/update)
  file(GLOB matches "${PROJECT_SOURCE_DIR}/src/${pattern}.cpp")
  if(NOT matches)
    message(FATAL_ERROR "no source matches '${pattern}', so the fuzzers would not see into it")
  endif()
  list(APPEND parsers ${matches})
endforeach()
if(GLYPHCC_FUZZ)
  set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all
                 -O1 -gline-tables-only)
  set_property(SOURCE ${parsers} DIRECTORY "${PROJECT_SOURCE_DIR}/src" APPEND PROPERTY COMPILE_OPTIONS ${sanitizers})
  target_link_options(glyphcc_fuzz_targets INTERFACE -fsanitize=address,undefined)
endif()
