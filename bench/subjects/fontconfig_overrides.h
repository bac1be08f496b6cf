/* Compiled into fontconfig, which then sees no files and no environment. An empty sysroot would not
 * do: ".." leads out of it, and an include with prefix="xdg" looks past it. */
#ifndef FONTCONFIG_OVERRIDES_H
#define FONTCONFIG_OVERRIDES_H

/* These declare the functions, so they must come before the macros. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define access(...) (errno = ENOENT, -1)
#define lstat(...) (errno = ENOENT, -1)
#define mkdir(...) (errno = ENOENT, -1)
#define open(...) (errno = ENOENT, -1)
#define opendir(...) (errno = ENOENT, NULL)
#define readlink(...) (errno = ENOENT, -1)
#define realpath(...) (errno = ENOENT, NULL)
#define rename(...) (errno = ENOENT, -1)
#define stat(...) (errno = ENOENT, -1)
#define symlink(...) (errno = ENOENT, -1)

/* Paths are built from these two, so their lengths would show in a trace. */
#define getcwd(buffer, size) strncpy(buffer, "/", size)
#define getenv(name) (strcmp(name, "HOME") == 0 ? (char *)"/home" : NULL)

extern FILE *fontconfig_messages;
#undef stderr
#define stderr fontconfig_messages

#endif
