version: 1
flags: [-I, include, -DΔt=0.5f, "-std=c++17"]
charset: latin1
backend: nvrtc
exclude:
  - third_party/
  - "**/*.gen.cu"
files:
  - match: [legacy/*.cu, '*.cuh']
    charset: cp932
    flags: >
      -Wno-confusable --max-file-size 1M
  - {match: "*.cl", backend: opencl}
