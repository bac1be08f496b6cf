#include "coverage/checks/callees.h"

#include "base/memory.h"
#include "coverage/cmp_patch.h"
#include "coverage/code.h"

#include <string.h>

struct known_callee {
    uintptr_t address; /* of the function, or of its entry in the global offset table */
    enum callee callee;
};

/* The first match counts. A final * stands for any ending. */
static const struct {
    const char *pattern;
    enum callee callee;
} patterns[] = {
    {"__ubsan_handle_shift_out_of_bounds*", CALLEE_SHIFT_HANDLER},
    {"__ubsan_handle_dynamic_type_cache_miss*", CALLEE_VPTR_HANDLER},
    {"__ubsan_handle_cfi_bad_*", CALLEE_OTHER}, /* only the runtime itself calls these */
    {"__ubsan_handle_*", CALLEE_HANDLER},
    {"__asan_report_*", CALLEE_REPORT},
    {"__msan_warning*", CALLEE_REPORT},
    {"__stack_chk_fail", CALLEE_REPORT},
    {"__sanitizer_cov_*", CALLEE_CALLBACK},
    {"__asan_*", CALLEE_CALLBACK},
    {"__tsan_*", CALLEE_CALLBACK},
    {"abort", CALLEE_NO_RETURN},
    {"exit", CALLEE_NO_RETURN},
    {"_exit", CALLEE_NO_RETURN},
    {"longjmp", CALLEE_NO_RETURN},
    {"__assert_fail", CALLEE_NO_RETURN},
    {"__cxa_throw", CALLEE_NO_RETURN},
    {"__cxa_rethrow", CALLEE_NO_RETURN},
    {"_Unwind_Resume", CALLEE_NO_RETURN},
};

/* clang-format off */
#define HANDLER(X, name) \
    X(__ubsan_handle_##name) X(__ubsan_handle_##name##_abort) \
    X(__ubsan_handle_##name##_minimal) X(__ubsan_handle_##name##_minimal_abort)
#define VERSIONED_HANDLER(X, name) \
    HANDLER(X, name) X(__ubsan_handle_##name##_v1) X(__ubsan_handle_##name##_v1_abort)
#define SIZES(X, stem, end) \
    X(stem##1##end) X(stem##2##end) X(stem##4##end) X(stem##8##end) X(stem##16##end)
#define ASAN_REPORTS(X, stem) \
    SIZES(X, stem, ) SIZES(X, stem, _noabort) X(stem##_n) X(stem##_n_noabort)

/* What a program may have in a runtime that is linked statically. */
#define RUNTIME_FUNCTIONS(X) \
    HANDLER(X, add_overflow) HANDLER(X, sub_overflow) HANDLER(X, mul_overflow) \
    HANDLER(X, negate_overflow) HANDLER(X, divrem_overflow) HANDLER(X, pointer_overflow) \
    HANDLER(X, float_cast_overflow) HANDLER(X, implicit_conversion) \
    HANDLER(X, shift_out_of_bounds) HANDLER(X, out_of_bounds) HANDLER(X, local_out_of_bounds) \
    HANDLER(X, vla_bound_not_positive) HANDLER(X, alignment_assumption) \
    HANDLER(X, load_invalid_value) HANDLER(X, invalid_builtin) HANDLER(X, builtin_unreachable) \
    HANDLER(X, missing_return) HANDLER(X, nonnull_arg) HANDLER(X, nullability_arg) \
    HANDLER(X, dynamic_type_cache_miss) HANDLER(X, cfi_check_fail) \
    VERSIONED_HANDLER(X, type_mismatch) VERSIONED_HANDLER(X, function_type_mismatch) \
    VERSIONED_HANDLER(X, nonnull_return) VERSIONED_HANDLER(X, nullability_return) \
    ASAN_REPORTS(X, __asan_report_load) ASAN_REPORTS(X, __asan_report_store) \
    X(__asan_handle_no_return) X(__asan_memcpy) X(__asan_memmove) X(__asan_memset) \
    SIZES(X, __tsan_read, ) SIZES(X, __tsan_write, ) X(__tsan_vptr_read) \
    X(__msan_warning_noreturn) X(__msan_warning_with_origin_noreturn) \
    X(__sanitizer_cov_trace_pc_indir)
/* clang-format on */

/* The references are weak, so they take nothing from an archive. Each has a name of its own in C,
 * as the compilers know many of these functions by other types. */
#define DECLARE(name) extern void linked##name(void) __asm__(#name) __attribute__((weak));
RUNTIME_FUNCTIONS(DECLARE)

static enum callee callee_named(const char *name)
{
    for (size_t i = 0; i < LENGTH(patterns); i++) {
        size_t size = strcspn(patterns[i].pattern, "*");
        if (strncmp(name, patterns[i].pattern, size) == 0 &&
            (patterns[i].pattern[size] || !name[size]))
            return patterns[i].callee;
    }
    return CALLEE_OTHER;
}

static void add(struct callees *callees, uintptr_t address, const char *name)
{
    enum callee callee = address ? callee_named(name) : CALLEE_OTHER;
    if (callee != CALLEE_OTHER)
        APPEND(callees->known, callees->count, (struct known_callee){address, callee});
    callees->has_handlers |= callee >= CALLEE_HANDLER;
}

static void add_linked(struct callees *callees)
{
#define ENTRY(name) {#name, linked##name},
    static const struct {
        const char *name;
        void (*function)(void);
    } functions[] = {RUNTIME_FUNCTIONS(ENTRY)};
    for (size_t i = 0; i < LENGTH(functions); i++)
        add(callees, (uintptr_t)functions[i].function, functions[i].name);
}

static uintptr_t dynamic_value(const struct object *object, intptr_t tag)
{
    const ElfW(Phdr) *segment = object_segment(object, PT_DYNAMIC, 0);
    if (!segment)
        return 0;
    const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(object->bias + segment->p_vaddr);
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader adds the bias to these addresses only where it can write to the dynamic section. */
static const void *dynamic_table(const struct object *object, intptr_t tag)
{
    uintptr_t address = dynamic_value(object, tag);
    return (const void *)(address < object->bias ? address + object->bias : address);
}

static void add_imported(struct callees *callees, const struct object *object, intptr_t table_tag,
                         intptr_t size_tag)
{
    const Elf64_Sym *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    const Elf64_Rela *relocations = dynamic_table(object, table_tag);
    size_t count = dynamic_value(object, size_tag) / sizeof *relocations;
    for (size_t i = 0; i < count; i++) {
        uint64_t type = ELF64_R_TYPE(relocations[i].r_info);
        if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT)
            add(callees, object->bias + relocations[i].r_offset,
                names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name);
    }
}

static int by_address(const void *a, const void *b)
{
    return COMPARE(((const struct known_callee *)a)->address,
                   ((const struct known_callee *)b)->address);
}

struct callees callees_of(const struct object *code)
{
    struct callees callees = {code->start, code->end};
    add_linked(&callees);
    add_imported(&callees, code, DT_JMPREL, DT_PLTRELSZ);
    add_imported(&callees, code, DT_RELA, DT_RELASZ);
    if (callees.count)
        qsort(callees.known, callees.count, sizeof *callees.known, by_address);
    return callees;
}

void callees_free(struct callees *callees)
{
    free(callees->known);
}

enum callee callees_through(const struct callees *callees, uintptr_t entry)
{
    struct known_callee key = {entry};
    const struct known_callee *found =
        callees->count ? bsearch(&key, callees->known, callees->count, sizeof key, by_address)
                       : NULL;
    return found ? found->callee : CALLEE_OTHER;
}

/* An entry of the procedure linkage table is an indirect jump, perhaps after ENDBR64 and BND. */
static uintptr_t skip_linkage_table(const struct callees *callees, uintptr_t target)
{
    enum { BND = 0xf2, JUMP_SIZE = 6 };
    const uint32_t endbr64 = 0xfa1e0ff3;
    const uint8_t *at = (const uint8_t *)target;
    if (target + JUMP_SIZE > callees->end)
        return target;
    at += code_word(at) == endbr64 ? sizeof endbr64 : 0;
    at += code_byte(at) == BND;
    bool is_entry = (uintptr_t)at + JUMP_SIZE <= callees->end && code_byte(at) == 0xff &&
                    code_byte(at + 1) == 0x25;
    return is_entry ? code_relative_address(at + 2) : target;
}

enum callee callees_at(const struct callees *callees, uintptr_t target)
{
    if (target < callees->start || target >= callees->end)
        return CALLEE_OTHER;
    if (cmp_patch_is_callback(target))
        return CALLEE_CALLBACK;
    return callees_through(callees, skip_linkage_table(callees, target));
}

/* `byte` comes just before the distance in one form of call. */
static bool may_call_handlers_by(const struct callees *callees, uint8_t byte,
                                 enum callee (*callee_of)(const struct callees *, uintptr_t))
{
    const uint8_t *end = (const uint8_t *)callees->end - sizeof(int32_t);
    for (const uint8_t *at = (const uint8_t *)callees->start; (at = code_find(at, end, byte)); at++)
        if (callee_of(callees, code_relative_address(at + 1)) >= CALLEE_HANDLER)
            return true;
    return false;
}

bool callees_may_call_handlers(const struct callees *callees)
{
    enum { DIRECT = 0xe8, INDIRECT = 0x15 };
    return callees->has_handlers && (may_call_handlers_by(callees, DIRECT, callees_at) ||
                                     may_call_handlers_by(callees, INDIRECT, callees_through));
}

static int object_may_call_handlers(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct object object = {.segments = info->dlpi_phdr, .segment_count = info->dlpi_phnum};
    const ElfW(Phdr) *code = object_segment(&object, PT_LOAD, PF_R | PF_X);
    if (!code || !object_find(info->dlpi_addr + code->p_vaddr, &object))
        return false;
    CLEANUP(callees_free) struct callees callees = callees_of(&object);
    return callees_may_call_handlers(&callees);
}

bool callees_may_be_handlers_anywhere(void)
{
#if !defined(__x86_64__) || defined(__ILP32__)
    return true;
#endif
    return dl_iterate_phdr(object_may_call_handlers, NULL);
}
