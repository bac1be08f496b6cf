// A libFuzzer harness whose inputs end in a checksum, which only its own mutator keeps right.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static uint32_t checksum(const uint8_t *data, size_t size)
{
    uint32_t sum = 7;
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + data[i];
    return sum;
}

static size_t seal(uint8_t *data, size_t size)
{
    uint32_t sum = checksum(data, size);
    std::memcpy(data + size, &sum, sizeof sum);
    return size + sizeof sum;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned)
{
    return seal(data, LLVMFuzzerMutate(data, size < 4 ? 0 : size - 4, most - 4));
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *, size_t, const uint8_t *, size_t,
                                            uint8_t *out, size_t, unsigned)
{
    out[0] = std::getenv("MARK_CROSSES") ? 'X' : 'x';
    std::memset(out + 1, 0xc5, 11);
    return seal(out, 12);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t sum = size < 4 ? 0 : checksum(data, size - 4);
    if (size < 4 || std::memcmp(data + size - 4, &sum, 4) != 0)
        std::exit(3);
    if (size == 16 && data[0] == 'X' && std::getenv("MARK_CROSSES"))
        throw std::runtime_error("crossed");
    if (size >= 12 && std::memcmp(data, "sesame!!", 8) == 0)
        throw std::runtime_error("opened");
    return 0;
}
