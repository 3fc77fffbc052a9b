project(
  'ecfast',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.3',
  default_options: ['buildtype=release', 'optimization=2'],
)

fs = import('fs')
py = import('python').find_installation(pure: false)

foreach package : ['ecfast', 'curvesearch']
  install_subdir(package, install_dir: py.get_install_dir(), install_tag: 'python-runtime')
endforeach

subdir('ext')

# The catalogue's kernels. -I -S keeps an installed ecfast out of the generator's way.
generator = [py, '-I', '-S', '-B', files('tools/generate_kernel.py')]
# These decide which kernels there are, and their flags. A change configures the build again.
foreach path : run_command(generator, 'inputs', check: true).stdout().split()
  fs.read(path)
endforeach
kernel_flags = run_command(generator, 'flags', check: true).stdout().split()
curves = run_command(generator, 'names', check: true).stdout().split()
foreach curve : 'all' in get_option('kernels') ? curves : get_option('kernels')
  targets = run_command(generator, 'targets', curve, host_machine.cpu_family(), check: true)
  foreach target : targets.stdout().split()
    name = f'@curve@-@target@'
    source = custom_target(
      output: f'@name@.c',
      depfile: f'@name@.d',
      command: [generator, curve, target, '@OUTPUT@', '@DEPFILE@'],
    )
    shared_module(
      name,
      source,
      name_prefix: '',
      name_suffix: 'so',
      c_args: kernel_flags,
      install: true,
      install_dir: py.get_install_dir() / 'ecfast' / '_kernels',
      install_tag: 'python-runtime',
    )
  endforeach
endforeach
