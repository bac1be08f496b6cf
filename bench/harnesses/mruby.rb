# The host's build only gives the compiler of the library's Ruby parts, so it is not instrumented.
MRuby::Build.new do |conf|
  conf.toolchain :clang
  conf.cc.command = conf.linker.command = 'clang'
  conf.cc.flags = %w[-w]
  conf.gem core: 'mruby-bin-mrbc'
end

# The default gems, but for those that reach files, sockets, processes or the terminal.
MRuby::CrossBuild.new('fuzzed') do |conf|
  conf.toolchain :clang
  %w[stdlib stdlib-ext math metaprog].each { |box| conf.gembox box }
end
