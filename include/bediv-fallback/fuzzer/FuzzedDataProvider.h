/* This folder is searched last, so only a compiler that has no such header comes here. bediv-cc and
 * bediv_instrument name clang's copy if there is one. The rest of its folder would not suit gcc. */
#pragma GCC system_header
#ifdef BD_IMPL_DATA_PROVIDER
#include BD_IMPL_DATA_PROVIDER
#else
#error "FuzzedDataProvider.h is not installed. It is in libclang-rt-dev (compiler-rt on Fedora)."
#endif
