# The corpus, on the installed NVRTC and on 12.4. scripts/test-compilers runs it on the others too.
add_test(NAME Corpus.InstalledNvrtc COMMAND glyphcc verify testdata --no-cache -j2 --nvrtc "${GLYPHCC_TEST_CUDA_ROOT}"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME Corpus.OldNvrtc COMMAND glyphcc verify testdata --no-cache -j2 --nvrtc "${GLYPHCC_TEST_OLD_NVRTC}"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(Corpus.InstalledNvrtc Corpus.OldNvrtc PROPERTIES LABELS corpus PROCESSORS 2)
