/* A libFuzzer harness that aborts on a keyword. It uses only such parts of the C++ library as are
 * in its headers, so it is also fit for MemorySanitizer. */
#include <cstdlib>
#include <string_view>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size)
{
    std::vector<char> copy(data, data + size);
    if (std::string_view(copy.data(), copy.size()).substr(0, 13) == "a long secret")
        std::abort();
    return 0;
}
