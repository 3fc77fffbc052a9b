modules = [
  'table', 'executor', 'point',
  'fields/arithmetic', 'fields/prime', 'fields/quadratic', 'fields/optimal', 'fields/binary',
  'fields/interpreter', 'fields/roots', 'fields/gmp', 'corrections', 'taint', 'batch', 'packing',
  'observer', 'coordinates', 'lifting', 'decoder', 'buckets',
]

declarations = []
foreach module : modules + ['words', 'fields/powers']
  if fs.exists(module + '.pxd')
    declarations += files(module + '.pxd')
  endif
endforeach

cython = [
  py, files('../tools/run_cython.py'), '-3',
  '-X', 'cdivision=True,boundscheck=False,wraparound=False,auto_pickle=False,infer_types=True',
]
unrolled = ['-O3', '-fno-tree-vectorize']
dl = meson.get_compiler('c').find_library('dl', required: false)

foreach module : modules
  dotted = 'ecfast._ext.' + module.replace('/', '.')
  source = custom_target(
    input: module + '.pyx',
    output: dotted + '.c',
    command: [cython, '--module-name', dotted, '@INPUT@', '-o', '@OUTPUT@'],
    depend_files: declarations,
  )
  py.extension_module(
    fs.name(module),
    source,
    c_args: ['-fno-strict-aliasing'] + (module == 'corrections' ? unrolled : []),
    include_directories: include_directories('.', '../ecfast/codegen/runtime'),
    dependencies: dl,
    install: true,
    subdir: fs.parent('ecfast/_ext/' + module),
  )
endforeach
