// The options of GCC and Clang that take the next word, or that mean something to glyphcc. They are from
// GCC's manual and from the table of Clang's driver. Any other is one word, and is left as it is.
#include "options/dialects/dialects.h"

namespace glyphcc {
namespace {

using enum Option;

// clang-format off
constexpr OptionInfo search_table[] = {
  {include_dir, "-I", Form::verbatim, group::including},
  {include_dir, "--include-directory", Form::value, group::including},
  {quote_dir, "-iquote", Form::verbatim, group::including},
  {system_dir, "-isystem -cxx-isystem", Form::verbatim, group::including},
  {after_dir, "-idirafter", Form::verbatim, group::including},
  {after_dir, "--include-directory-after", Form::value, group::including},
  {sysroot, "--sysroot", Form::value, group::including},
  {header_sysroot, "-isysroot", Form::verbatim, group::including},
  {dir_prefix, "-iprefix", Form::verbatim, group::including},
  {dir_prefix, "--include-prefix", Form::value, group::including},
  {prefixed_system_dir, "-iwithprefix", Form::verbatim, group::including},
  {prefixed_system_dir, "--include-with-prefix --include-with-prefix-after", Form::value, group::including},
  {prefixed_include_dir, "-iwithprefixbefore", Form::verbatim, group::including},
  {prefixed_include_dir, "--include-with-prefix-before", Form::value, group::including},
  {for_preprocessor, "-Xpreprocessor", Form::apart, group::including},
  {.id = for_preprocessor, .spellings = "-Wp,", .form = Form::prefix, .group = group::including, .list = List::commas},
};

constexpr OptionInfo host_table[] = {
  {object_stage, "-c --compile", Form::flag},
  {other_stage, "-S --assemble -fsyntax-only", Form::flag},
  {preprocess_stage, "-E --preprocess", Form::flag},
  {output, "-o", Form::verbatim},
  {output, "--output", Form::value},
  {language, "-x", Form::verbatim},
  {language, "--language", Form::value},
  {standard, "-std=", Form::prefix},
  {standard, "--std", Form::value},
  {arch, "--cuda-gpu-arch= --offload-arch=", Form::prefix},

  {define, "-D", Form::verbatim},
  {define, "--define-macro", Form::value},
  {undefine, "-U", Form::verbatim},
  {undefine, "--undefine-macro", Form::value},
  {forced_include, "-include", Form::verbatim},
  {forced_include, "--include", Form::value},
  {forced_macros, "-imacros", Form::verbatim},
  {forced_macros, "--imacros", Form::value},
  {precompiled_header, "-include-pch", Form::apart},
  {precompiled_header, "-fpch-preprocess", Form::flag},
  {prefix_map, "-ffile-prefix-map= -fmacro-prefix-map=", Form::prefix},
  {charset, "-finput-charset=", Form::prefix},

  {only_dependencies, "-M -MM --dependencies --user-dependencies", Form::flag},
  {write_dependencies, "-MD -MMD --write-dependencies --write-user-dependencies", Form::flag},
  {dependency_file, "-MF", Form::verbatim},
  {dependency_target, "-MT", Form::verbatim},
  {quoted_dependency_target, "-MQ", Form::verbatim},
  {dependency_style, "-MP -MG", Form::flag},

  {verbose, "-v --verbose", Form::flag},
  {no_warnings, "-w --no-warnings", Form::flag},
  {log_format, "-fdiagnostics-format= -fdiagnostics-color -fcolor-diagnostics -fdiagnostics-urls -fmessage-length=", Form::prefix},
  {shapes_preprocessed, "-P -C -CC -dM -dD -dN -dI -dU -fdirectives-only -frewrite-includes -fminimize-whitespace "
   "-fuse-line-directives -fdebug-cpp", Form::flag},
  {side_effect, "-save-temps --save-temps -save-stats -ftime-trace -fdump- -fopt-info -fproc-stat-report "
   "-foptimization-record-file= -fcrash-diagnostics-dir= -fdiagnostics-add-output= -fdeps-file= -time=", Form::prefix},
  {side_effect, "-emit-pch", Form::flag},
  {side_effect, "-MJ", Form::verbatim},
  {side_effect, "-serialize-diagnostics --serialize-diagnostics -gen-cdb-fragment-path -dependency-dot -dependency-file "
   "-module-dependency-dir -aux-info -dumpbase --dumpbase -dumpbase-ext --dumpbase-ext -dumpdir --dumpdir", Form::apart},

  {for_clang, "-Xclang", Form::apart},
  {for_linker, "-Xlinker --for-linker", Form::apart},
  {.id = for_linker, .spellings = "-Wl,", .form = Form::prefix, .list = List::commas},
  {host_symbol, "-u -e --force-link --entry", Form::value},
  {late, "-emit-llvm", Form::flag},
  {late, "-Xassembler --for-assembler -T -Tbss -Tdata -Ttext -z -l -L --library-directory -R -h", Form::apart},

  {other, "-Xarch_ -Xoffload-linker -Xopenmp-target=", Form::tagged},
  {other, "-isystem-after -stdlib++-isystem", Form::verbatim},
  {other, "-object-file-name=", Form::prefix},
  {other, "-object", Form::flag},
  {other, "-A --assert -B --prefix -b -F -G -V --param -specs --specs -wrapper --dump -imultilib -imultiarch -target "
   "-gcc-toolchain -arch -mllvm -mmlir -meabi -mthread-model --mhwdiv --config --rtlib --stdlib -resource-dir "
   "-working-directory -ivfsoverlay -vfsoverlay --vfsoverlay -iwithsysroot -iframework -iframeworkwithsysroot "
   "-iapinotes-modules --system-header-prefix --no-system-header-prefix -object-file-name -fdebug-compilation-dir "
   "-fexperimental-openacc-macro-override -fmodule-implementation-of -fmodules-user-build-path -fnew-alignment "
   "-ftrapv-handler -hlsl-entry -interface-stub-version= -ccc-gcc-name -ccc-install-dir --analyzer-output "
   "--print-file-name --print-prog-name --dyld-prefix -rpath -Xanalyzer -Xclangas -Xcuda-fatbinary -Xcuda-ptxas "
   "-Xopenmp-target -Xmicrosoft-visualc-tools-root -Xmicrosoft-visualc-tools-version -Xmicrosoft-windows-sdk-root "
   "-Xmicrosoft-windows-sdk-version -Xmicrosoft-windows-sys-root -Zlinker-input", Form::apart},
  // Those for other languages, and for Darwin.
  {other, "-J -Hd -Hf -Xf -gnatO -fintrinsic-modules-path --bootclasspath --CLASSPATH --classpath --encoding --extdirs "
   "--output-class-directory --resource -alias_list -allowable_client -arch_only -bundle_loader -client_name "
   "-compatibility_version -current_version -darwin-target-variant -darwin-target-variant-triple -dsym-dir -dylib_file "
   "-dylinker_install_name -exported_symbols_list -filelist -force_load -framework -image_base -init -install_name "
   "-lazy_framework -lazy_library -multiply_defined -multiply_defined_unused -pagezero_size -read_only_relocs "
   "-reexport_framework -reexport_library -seg1addr -seg_addr_table -seg_addr_table_filename -segs_read_only_addr "
   "-segs_read_write_addr -sub_library -sub_umbrella -umbrella -undefined -unexported_symbols_list -weak_framework "
   "-weak_library -weak_reference_mismatches", Form::apart},
};
// clang-format on

}  // namespace

OptionTable search_options() { return search_table; }

const CommandDialect& host_dialect() {
  static const CommandDialect dialect({search_table, host_table},
                                      {CommandDialect::Rules::AtSign::response_file_if_any});
  return dialect;
}

}  // namespace glyphcc
